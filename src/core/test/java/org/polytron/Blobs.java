package org.polytron;

import java.util.Random;
import org.polytron.data.Dataset;
import org.polytron.train.CceTrainer;
import org.polytron.train.Recipe;

/** Generated rows for tests: the classes 0, 1 and 2 take turns, and each has two clusters. */
public record Blobs(float[][] rows, int[] labels) {
  public static final int CLASSES = 3;

  /** Rows in which about {@code density} of the values are not zero. */
  public static Blobs of(int count, int features, double density) {
    Random random = new Random(1);
    double[][] centres = new double[2 * CLASSES][features];
    for (double[] centre : centres) {
      for (int j = 0; j < features; j++) {
        centre[j] = 2 * random.nextGaussian();
      }
    }
    Blobs blobs = new Blobs(new float[count][features], new int[count]);
    for (int i = 0; i < count; i++) {
      blobs.labels[i] = i % CLASSES;
      for (int j = 0; j < features; j++) {
        double value = centres[i % centres.length][j] + random.nextGaussian();
        blobs.rows[i][j] = random.nextDouble() < density ? (float) value : 0;
      }
    }
    return blobs;
  }

  /** A short run on one thread that does not depend on the default recipe. */
  public static CceTrainer.Builder trainer() {
    return CceTrainer.builder().recipe(Recipe.PAPER).epochs(3).rate(0.5).threads(1);
  }

  public Dataset data() {
    return Dataset.of(rows, labels);
  }
}
