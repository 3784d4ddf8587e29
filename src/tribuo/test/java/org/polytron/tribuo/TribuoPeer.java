package org.polytron.tribuo;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.MutableDataset;
import org.tribuo.Trainer;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.classification.evaluation.LabelEvaluator;
import org.tribuo.classification.sgd.linear.LinearSGDTrainer;
import org.tribuo.classification.sgd.objectives.LogMulticlass;
import org.tribuo.datasource.LibSVMDataSource;
import org.tribuo.math.optimisers.AdaGrad;

/** Tribuo alone, as a whole process: loads LIBSVM files, trains linear SGD, prints the accuracy. */
final class TribuoPeer {
  static final int EPOCHS = 5;

  private TribuoPeer() {}

  /** Training and test data, read by Tribuo's own loader. */
  record Problem(Dataset<Label> train, Dataset<Label> test) {
    static Problem load(Path trainFile, Path testFile) throws IOException {
      LabelFactory labels = new LabelFactory();
      LibSVMDataSource<Label> train = new LibSVMDataSource<>(trainFile, labels);
      LibSVMDataSource<Label> test =
          new LibSVMDataSource<>(testFile, labels, train.isZeroIndexed(), train.getMaxFeatureID());
      return new Problem(new MutableDataset<>(train), new MutableDataset<>(test));
    }

    double accuracy(Model<Label> model) {
      return new LabelEvaluator().evaluate(model, test).accuracy();
    }
  }

  /** The settings of Tribuo's LogisticRegressionTrainer, without its logging. */
  static Trainer<Label> linearSgd(int epochs) {
    return new LinearSGDTrainer(
        new LogMulticlass(), new AdaGrad(1.0, 0.1), epochs, -1, Trainer.DEFAULT_SEED);
  }

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      throw new IllegalArgumentException("expected TRAIN.libsvm TEST.libsvm");
    }
    Problem problem = Problem.load(Path.of(args[0]), Path.of(args[1]));
    double accuracy = problem.accuracy(linearSgd(EPOCHS).train(problem.train()));
    System.out.printf(Locale.ROOT, "{\"accuracy\": %.4f}%n", accuracy);
  }
}
