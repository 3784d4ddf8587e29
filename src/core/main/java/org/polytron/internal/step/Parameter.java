package org.polytron.internal.step;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.kernel.Matrix;

/**
 * A matrix that is trained, with its optimiser's state. Its role decides its names in a {@link
 * NamedArrays}, which nothing else need know.
 *
 * @param layer the place of its layer
 * @param moments the running means of its gradient and of that's square; empty if the optimiser has
 *     none
 */
public record Parameter(Role role, int layer, Matrix values, List<Matrix> moments) {
  /** In a state: what the values of a {@link Role#PLAIN} parameter are to be multiplied by. */
  public static final String SCALE = "weight-scale";

  private static final List<String> MOMENTS = List.of("first-moment", "second-moment");

  /** What a parameter stands for. */
  public enum Role {
    /** The weights of a {@link PlainInput}, over their scale. */
    PLAIN,
    /** The ramps of a {@link RampInput}, or the weights of a later layer. */
    LAYER,
    /** One row, with a factor for each row of the ramps. */
    GAINS;

    private String suffix(int layer) {
      return this == PLAIN ? "" : this == GAINS ? ".gains" : "." + layer;
    }
  }

  /** A parameter that has taken no step. */
  static Parameter fresh(Role role, int layer, Matrix values) {
    return new Parameter(role, layer, values, List.of());
  }

  /** A copy of a state's, which must have this shape. Moments that it lacks are zero. */
  static Parameter read(
      NamedArrays arrays, Role role, int layer, int rows, int columns, boolean hasMoments) {
    List<Matrix> moments = new ArrayList<>();
    for (String moment : hasMoments ? MOMENTS : List.<String>of()) {
      String name = moment + role.suffix(layer);
      moments.add(
          arrays.has(name)
              ? arrays.matrix(name, rows, columns).copy()
              : Matrix.zeros(rows, columns));
    }
    return new Parameter(
        role,
        layer,
        arrays.matrix(NamedArrays.WEIGHTS + role.suffix(layer), rows, columns).copy(),
        moments);
  }

  /**
   * Copies of all of a state's, with any scale multiplied in, so that those of several states can
   * be averaged.
   */
  public static List<Parameter> allOf(MemberState state) {
    NamedArrays arrays = state.arrays();
    List<Parameter> all = new ArrayList<>();
    for (Role role : Role.values()) {
      int layers = role == Role.LAYER ? Architecture.of(state.design().settings()).layers() : 1;
      for (int layer = 0; layer < layers; layer++) {
        Matrix values = arrays.matrices().get(NamedArrays.WEIGHTS + role.suffix(layer));
        if (values != null) {
          Parameter copy =
              read(
                  arrays,
                  role,
                  layer,
                  values.rows(),
                  values.columns(),
                  arrays.has(MOMENTS.get(0) + role.suffix(layer)));
          multiply(copy.values, role == Role.PLAIN ? (float) arrays.number(SCALE) : 1);
          all.add(copy);
        }
      }
    }
    return all;
  }

  /** Adds this to a state, at a scale of 1. It is not copied. */
  public NamedArrays save(NamedArrays arrays) {
    for (int m = 0; m < moments.size(); m++) {
      arrays.put(MOMENTS.get(m) + role.suffix(layer), moments.get(m));
    }
    arrays.put(NamedArrays.WEIGHTS + role.suffix(layer), values);
    return role == Role.PLAIN ? arrays.put(SCALE, 1) : arrays;
  }

  /** The same with each of its matrices changed alike. */
  public Parameter map(UnaryOperator<Matrix> change) {
    Matrix changed = change.apply(values);
    List<Matrix> others = new ArrayList<>();
    moments.forEach(moment -> others.add(change.apply(moment)));
    return new Parameter(role, layer, changed, others);
  }

  /** A copy of each slice. */
  Parameter[] split(Slices cut) {
    Parameter[] slices = new Parameter[cut.count()];
    Arrays.setAll(
        slices, slice -> slices.length == 1 ? this : map(whole -> cut.view(whole, slice).copy()));
    return slices;
  }

  static Parameter join(Parameter[] slices, Slices cut) {
    Parameter first = slices[0];
    List<Matrix> moments = new ArrayList<>();
    for (int m = 0; m < first.moments.size(); m++) {
      int moment = m;
      moments.add(cut.join(slice -> slices[slice].moments.get(moment)));
    }
    return new Parameter(first.role, first.layer, cut.join(slice -> slices[slice].values), moments);
  }

  static void multiply(Matrix matrix, float factor) {
    for (int row = 0; factor != 1 && row < matrix.rows(); row++) {
      multiply(matrix, row, factor);
    }
  }

  /** Multiplies one row, and rounds to zero what has decayed to almost nothing. */
  static void multiply(Matrix matrix, int row, float factor) {
    float[] values = matrix.array();
    for (int at = matrix.offset(row), end = at + matrix.columns(); at < end; at++) {
      values[at] = (values[at] * factor + 0x1p-100f) - 0x1p-100f;
    }
  }
}
