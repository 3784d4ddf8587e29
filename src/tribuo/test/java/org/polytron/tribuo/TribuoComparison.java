package org.polytron.tribuo;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.logging.LogManager;
import org.polytron.data.Dataset;
import org.polytron.io.Datasets;
import org.polytron.train.CceTrainer;
import org.polytron.tribuo.TribuoPeer.Problem;
import org.tribuo.Trainer;
import org.tribuo.classification.Label;

/**
 * Times {@code train} beside Tribuo's linear SGD, for the same epochs with one neuron a class on
 * one thread: under the default recipe and under the paper's, which is plain SGD too. They take
 * turns, and each time is the median of the second half. The last line of JSON has the accuracy
 * with all defaults, through Tribuo and directly.
 */
final class TribuoComparison {
  private static final int TURNS = 20;
  private static final List<String> CASES = List.of("linear-sgd", "one-neuron", "one-neuron-paper");

  private TribuoComparison() {}

  public static void main(String[] args) throws IOException {
    if (args.length < 2 || args.length > 3) {
      throw new IllegalArgumentException("expected TRAIN.libsvm TEST.libsvm [EPOCHS]");
    }
    LogManager.getLogManager().reset();
    Path trainFile = Path.of(args[0]);
    Path testFile = Path.of(args[1]);
    int epochs = args.length > 2 ? Integer.parseInt(args[2]) : TribuoPeer.EPOCHS;
    Problem problem = Problem.load(trainFile, testFile);
    String passes = Integer.toString(epochs);
    List<Trainer<Label>> trainers =
        List.of(
            TribuoPeer.linearSgd(epochs),
            new PolytronTrainer(Map.of("neurons", "1", "epochs", passes), 1),
            new PolytronTrainer(Map.of("neurons", "1", "epochs", passes, "recipe", "paper"), 1));
    double[][] millis = new double[trainers.size()][TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      for (int t = 0; t < trainers.size(); t++) {
        long began = System.nanoTime();
        trainers.get(t).train(problem.train());
        millis[t][turn] = (System.nanoTime() - began) / 1e6;
      }
    }
    for (int t = 0; t < trainers.size(); t++) {
      System.out.printf(
          Locale.ROOT,
          "{\"case\": \"%s\", \"accuracy\": %.4f, \"ms\": %.1f, \"speedup\": %.2f}%n",
          CASES.get(t),
          problem.accuracy(trainers.get(t).train(problem.train())),
          warm(millis[t]),
          warm(millis[0]) / warm(millis[t]));
    }
    System.out.printf(
        Locale.ROOT,
        "{\"case\": \"defaults\", \"accuracy\": %.4f, \"accuracy_direct\": %.4f}%n",
        problem.accuracy(new PolytronTrainer().train(problem.train())),
        directAccuracy(trainFile, testFile));
  }

  /** The default recipe's accuracy with our own reader and trainer. */
  static double directAccuracy(Path trainFile, Path testFile) throws IOException {
    Dataset train = Datasets.read(trainFile);
    Dataset test = Datasets.read(testFile, train.schema());
    return CceTrainer.builder().build().fit(train).evaluate(test).accuracy();
  }

  private static double warm(double[] millis) {
    return Arrays.stream(millis, TURNS / 2, TURNS).sorted().toArray()[TURNS / 4];
  }
}
