package org.polytron;

import java.util.Arrays;
import java.util.Random;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;

/** A kind of generated data with two classes. */
public interface Family {
  Family LINE = (random, x) -> gaussian(random, x)[0] + x[1] > 0;
  Family QUADRANTS = (random, x) -> gaussian(random, x)[0] * x[1] > 0;

  Family WORDS =
      (random, x) -> {
        boolean first = random.nextBoolean();
        for (int word = 0; word < 30; word++) {
          int common = (int) (x.length * Math.pow(random.nextDouble(), 3));
          x[word < 8 ? (first ? 100 : 200) + random.nextInt(100) : common]++;
        }
        return first;
      };

  /** Fills a row and returns whether it is of the first class. */
  boolean fill(Random random, double[] row);

  default Dataset draw(int count, int features, long seed) {
    Random random = new Random(seed);
    DatasetBuilder rows = new DatasetBuilder().allowMissing();
    for (int i = 0; i < count; i++) {
      double[] row = new double[features];
      String label = fill(random, row) ? "a" : "b";
      rows.add(row, label, 1);
    }
    return rows.build();
  }

  /** How a model does on fresh rows. */
  default Evaluation test(Classifier model) {
    return model.evaluate(draw(1000, model.schema().features(), 2));
  }

  static double[] gaussian(Random random, double[] row) {
    Arrays.setAll(row, j -> random.nextGaussian());
    return row;
  }
}
