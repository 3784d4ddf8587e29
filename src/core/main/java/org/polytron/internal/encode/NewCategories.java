package org.polytron.internal.encode;

import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.kernel.Matrix;

/** Makes room in encodings for the categories that a later table has after a model's own. */
public final class NewCategories {
  /**
   * For each of the later table's features, the model's that it is, or -1 - one of the same column.
   */
  private final int[] sources;

  private NewCategories(int[] sources) {
    this.sources = sources;
  }

  /** Null unless the later schema is the model's with more categories. */
  public static @Nullable NewCategories of(Schema model, Schema later) {
    if (!(model instanceof Schema.Table old && later instanceof Schema.Table table)
        || table.features() <= old.features()
        || table.columns().size() != old.columns().size()) {
      return null;
    }
    IntStream.Builder sources = IntStream.builder();
    for (int c = 0, first = 0;
        c < old.columns().size();
        first += old.columns().get(c++).features()) {
      Schema.Column before = old.columns().get(c);
      Schema.Column after = table.columns().get(c);
      int known = before.categories().size();
      boolean grown =
          known > 0
              && after.features() > known
              && before.name().equals(after.name())
              && after.content() == null
              && after.categories().subList(0, known).equals(before.categories());
      if (!grown && !before.equals(after)) {
        return null;
      }
      for (int j = 0; j < after.features(); j++) {
        sources.add(j < before.features() ? first + j : -1 - first);
      }
    }
    return new NewCategories(sources.build().toArray());
  }

  /** An encoding, and for each of its inputs the old one's, or -1. The bias's is last. */
  public record Grown(Encoding encoding, int[] inputs) {
    /** A first layer on which the new inputs have no effect yet. */
    public Matrix layer(Matrix old) {
      Matrix layer = Matrix.zeros(inputs.length, old.columns());
      for (int i = 0; i < inputs.length; i++) {
        if (inputs[i] >= 0) {
          layer.setRow(i, old, inputs[i]);
        }
      }
      return layer;
    }
  }

  /** A new category is a flag as large as its column's first, with one knot if there are bins. */
  public Grown grow(Encoding old) {
    Scaling before = old.scaling();
    int features = sources.length;
    Scaling scaling =
        new Scaling(
            moved(before.fills, j -> before.fills[j]),
            moved(before.centres, j -> 0),
            moved(before.scales, j -> before.scales[j] == 0 ? 1 : before.scales[j]),
            moved(before.gains, j -> before.gains[j]),
            before.unitRows(),
            before.sparse());
    Bins bins = old.bins();
    int[] counts = new int[features];
    IntStream.Builder inputs = IntStream.builder();
    DoubleStream.Builder knots = DoubleStream.builder();
    for (int j = 0, next = 0; j < features; j++) {
      counts[j] = bins == null || sources[j] < 0 ? 1 : bins.counts()[sources[j]];
      for (int k = 0; k < counts[j]; k++) {
        knots.add(
            bins == null || sources[j] < 0 ? Bins.clip(scaling.scales[j]) : bins.knots()[next]);
        inputs.add(sources[j] < 0 ? -1 : next++);
      }
    }
    int[] from = inputs.add(old.inputs() - 1).build().toArray();
    float[] means = old.background().means();
    DoubleStream grownMeans =
        IntStream.of(from)
            .limit(means.length == 0 ? 0 : from.length - 1)
            .mapToDouble(i -> i < 0 ? 0 : means[i]);
    return new Grown(
        new Encoding(
            scaling,
            bins == null ? null : new Bins(counts, floats(knots.build())),
            new Background(old.background().rows(), floats(grownMeans))),
        from);
  }

  private double[] moved(double[] values, IntToDoubleFunction ofSibling) {
    return moved(values.length, j -> values[j], ofSibling).toArray();
  }

  private float[] moved(float[] values, IntToDoubleFunction ofSibling) {
    return floats(moved(values.length, j -> values[j], ofSibling));
  }

  /** A step that the scaling lacks stays empty. */
  private DoubleStream moved(int length, IntToDoubleFunction own, IntToDoubleFunction ofSibling) {
    return IntStream.of(sources)
        .limit(length == 0 ? 0 : sources.length)
        .mapToDouble(j -> j >= 0 ? own.applyAsDouble(j) : ofSibling.applyAsDouble(-1 - j));
  }

  private static float[] floats(DoubleStream values) {
    double[] doubles = values.toArray();
    float[] floats = new float[doubles.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) doubles[i];
    }
    return floats;
  }
}
