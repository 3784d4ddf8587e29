package org.polytron.internal.fit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.polytron.data.InvalidDataException;
import org.polytron.kernel.Matrix;

/**
 * A member's training state, in a form that files and clusters carry without knowing the method.
 */
public record NamedArrays(Map<String, Matrix> matrices, Map<String, double[]> vectors) {
  /** The names of the matrices that are trained begin so. */
  public static final String WEIGHTS = "weights";

  /** An empty set, which {@code put} fills. */
  public NamedArrays() {
    this(new TreeMap<>(), new TreeMap<>());
  }

  public NamedArrays put(String name, Matrix matrix) {
    matrices.put(name, matrix);
    return this;
  }

  public NamedArrays put(String name, double... vector) {
    vectors.put(name, vector.clone());
    return this;
  }

  /** Adds matrices under a name, a period and their number. */
  public NamedArrays putSeries(String name, List<Matrix> series) {
    for (int i = 0; i < series.size(); i++) {
      put(name + "." + i, series.get(i));
    }
    return this;
  }

  /** The matrices that {@link #putSeries} added; empty if there are none. */
  List<Matrix> series(String name) {
    List<Matrix> series = new ArrayList<>();
    for (Matrix next; (next = matrices.get(name + "." + series.size())) != null; ) {
      series.add(next);
    }
    return series;
  }

  /** Adds all the arrays of another set. */
  public NamedArrays putAll(NamedArrays others) {
    matrices.putAll(others.matrices);
    vectors.putAll(others.vectors);
    return this;
  }

  public boolean has(String name) {
    return matrices.containsKey(name) || vectors.containsKey(name);
  }

  /** A matrix that must have this shape. It is not copied: leave it as it is. */
  public Matrix matrix(String name, int rows, int columns) {
    Matrix matrix = matrices.get(name);
    if (matrix == null || matrix.rows() != rows || matrix.columns() != columns) {
      throw misfit(name);
    }
    return matrix;
  }

  /** A copy of a vector that must have this length. */
  public double[] vector(String name, int length) {
    double[] vector = vectors.get(name);
    if (vector == null || vector.length != length) {
      throw misfit(name);
    }
    return vector.clone();
  }

  public double number(String name) {
    return vector(name, 1)[0];
  }

  static InvalidDataException misfit(String name) {
    return new InvalidDataException(
        "not a valid training state: '" + name + "' is absent or does not fit");
  }
}
