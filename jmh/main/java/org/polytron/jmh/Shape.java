package org.polytron.jmh;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.polytron.kernel.Matrix;

/** The size of one call, written as rows x features x neurons. The features include the bias. */
record Shape(int rows, int features, int neurons) {
  static Shape parse(String text) {
    int[] sizes = Arrays.stream(text.split("x", -1)).mapToInt(Integer::parseInt).toArray();
    return new Shape(sizes[0], sizes[1], sizes[2]);
  }

  /** Inputs, of which about this share are not zero. */
  Matrix inputs(double density) {
    return random(rows, features, density, 1);
  }

  Matrix weights() {
    return random(features, neurons, 1, 2);
  }

  Matrix scores() {
    return random(rows, neurons, 1, 3);
  }

  private static Matrix random(int rows, int columns, double density, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Matrix matrix = Matrix.zeros(rows, columns);
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        matrix.set(row, column, random.nextDouble() < density ? random.nextFloat(-1, 1) : 0);
      }
    }
    return matrix;
  }
}
