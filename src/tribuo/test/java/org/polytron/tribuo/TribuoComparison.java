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
 * Prints as JSON the default recipe's accuracy through Tribuo and directly, and the time of {@code
 * train} beside Tribuo's linear SGD: the same epochs, one neuron a class, one thread. The two take
 * turns, and each time is the median of the second half of the turns.
 */
final class TribuoComparison {
  private static final int TURNS = 30;

  private TribuoComparison() {}

  static void main(String[] args) throws IOException {
    if (args.length < 2 || args.length > 3) {
      throw new IllegalArgumentException("expected TRAIN.libsvm TEST.libsvm [EPOCHS]");
    }
    LogManager.getLogManager().reset();
    Path trainFile = Path.of(args[0]);
    Path testFile = Path.of(args[1]);
    int epochs = args.length > 2 ? Integer.parseInt(args[2]) : TribuoPeer.EPOCHS;
    Problem problem = Problem.load(trainFile, testFile);
    List<Trainer<Label>> trainers =
        List.of(
            new PolytronTrainer(Map.of("neurons", "1", "epochs", Integer.toString(epochs)), 1),
            TribuoPeer.linearSgd(epochs));
    double[][] millis = new double[trainers.size()][TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      for (int t = 0; t < trainers.size(); t++) {
        long began = System.nanoTime();
        trainers.get(t).train(problem.train());
        millis[t][turn] = (System.nanoTime() - began) / 1e6;
      }
    }
    System.out.printf(
        Locale.ROOT,
        """
        {"accuracy_through_tribuo": %.4f, "accuracy_direct": %.4f, "epochs": %d,
         "one_neuron": {"accuracy": %.4f, "ms": %.1f, "first_ms": %.1f},
         "linear_sgd": {"accuracy": %.4f, "ms": %.1f, "first_ms": %.1f}, "speedup": %.2f}
        """,
        problem.accuracy(new PolytronTrainer().train(problem.train())),
        directAccuracy(trainFile, testFile),
        epochs,
        problem.accuracy(trainers.get(0).train(problem.train())),
        warm(millis[0]),
        millis[0][0],
        problem.accuracy(trainers.get(1).train(problem.train())),
        warm(millis[1]),
        millis[1][0],
        warm(millis[1]) / warm(millis[0]));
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
