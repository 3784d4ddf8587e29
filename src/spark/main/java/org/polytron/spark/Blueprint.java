package org.polytron.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serial;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cce.Layer;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Run;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.recipe.Job;
import org.polytron.io.Checkpoint;
import org.polytron.io.internal.store.CheckpointCodec;
import org.polytron.io.internal.store.Container;
import org.polytron.kernel.Matrix;
import org.polytron.model.Method;

/**
 * What stays the same through a run, which each executor gets once. What changes travels each round
 * as a flat state: one array of the weights, row by row, and then any of the optimiser's moments.
 */
final class Blueprint implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final byte[] checkpoint;
  private transient volatile @Nullable RunState start;

  Blueprint(RunState start) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      Container.CHECKPOINT.write(
          bytes, out -> CheckpointCodec.write(out, new Checkpoint(start, Map.of())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.checkpoint = bytes.toByteArray();
  }

  RunState start() {
    RunState loaded = start;
    if (loaded == null) {
      try {
        loaded =
            RunState.of(
                Container.CHECKPOINT
                    .read(new ByteArrayInputStream(checkpoint), CheckpointCodec::read)
                    .state());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      start = loaded;
    }
    return loaded;
  }

  /** A state's weights, with their decay applied, and its moments, all times a share. */
  static float[] flatten(MemberState state, double share) {
    List<Matrix> planes =
        Layer.PLANES.stream()
            .filter(state.arrays()::has)
            .map(state.arrays().matrices()::get)
            .toList();
    int rows = planes.get(0).rows();
    int columns = planes.get(0).columns();
    float[] flat = new float[Math.multiplyExact(planes.size(), rows * columns)];
    int at = 0;
    for (Matrix plane : planes) {
      float factor = (float) (at == 0 ? share * state.arrays().number(Layer.SCALE) : share);
      for (int row = 0; row < rows; row++, at += columns) {
        for (int column = 0, from = plane.offset(row); column < columns; column++) {
          flat[at + column] = factor * plane.array()[from + column];
        }
      }
    }
    return flat;
  }

  /** The run at a step, from its flat state. */
  Run restore(float[] flat, long step, int threads) {
    MemberState first = start().members().get(0);
    NamedArrays arrays = new NamedArrays().putAll(first.arrays());
    for (int at = 0, p = 0; at < flat.length; p++) {
      Matrix plane =
          Matrix.zeros(
              start().outline().encoding(first.design()).inputs(),
              first.design().layout().neurons());
      for (int row = 0; row < plane.rows(); row++, at += plane.columns()) {
        System.arraycopy(flat, at, plane.array(), plane.offset(row), plane.columns());
      }
      arrays.put(Layer.PLANES.get(p), plane);
    }
    return new Run(
        start().outline(),
        new MemberState(first.design(), first.steps(), step, 0, arrays),
        Job.learners(Method.CCE),
        threads);
  }
}
