package org.polytron.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serial;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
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

/**
 * What stays the same through a run, which each executor gets once. What changes travels each round
 * as a flat state: one array of every member's weights, row by row, and then of any of the
 * optimiser's moments.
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

  /** One member's matrix. */
  private record Plane(int member, String name) {}

  /** The matrices whose names begin with one of these. */
  private static List<Plane> planes(List<MemberState> members, List<String> prefixes) {
    List<Plane> planes = new ArrayList<>();
    for (String prefix : prefixes) {
      for (int m = 0; m < members.size(); m++) {
        for (String name : members.get(m).arrays().matrices().keySet()) {
          if (name.startsWith(prefix)) {
            planes.add(new Plane(m, name));
          }
        }
      }
    }
    return planes;
  }

  private static List<Plane> planes(List<MemberState> members) {
    return planes(members, Layer.PLANES);
  }

  private static Matrix matrix(List<MemberState> members, Plane plane) {
    return Objects.requireNonNull(members.get(plane.member).arrays().matrices().get(plane.name));
  }

  private static int size(List<MemberState> members, List<Plane> planes) {
    return planes.stream()
        .map(plane -> matrix(members, plane))
        .mapToInt(matrix -> matrix.rows() * matrix.columns())
        .reduce(0, Math::addExact);
  }

  /** How many values of a flat state are weights. */
  static int weights(List<MemberState> members) {
    return size(members, planes(members, List.of(NamedArrays.WEIGHTS)));
  }

  /** The members' weights, with their decay applied, and their moments, all times a share. */
  static float[] flatten(List<MemberState> members, double share) {
    float[] flat = new float[size(members, planes(members))];
    int at = 0;
    for (Plane plane : planes(members)) {
      Matrix matrix = matrix(members, plane);
      boolean decayed = plane.name.equals(NamedArrays.WEIGHTS);
      float factor =
          (float)
              (decayed ? share * members.get(plane.member).arrays().number(Layer.SCALE) : share);
      for (int row = 0; row < matrix.rows(); row++, at += matrix.columns()) {
        for (int column = 0, from = matrix.offset(row); column < matrix.columns(); column++) {
          flat[at + column] = factor * matrix.array()[from + column];
        }
      }
    }
    return flat;
  }

  /** The members after some of the rounds, from their flat state. */
  List<MemberState> restore(float[] flat, long round, long rounds) {
    List<MemberState> first = start().members();
    List<MemberState> members = new ArrayList<>();
    for (MemberState member : first) {
      members.add(
          new MemberState(
              member.design(),
              member.steps(),
              member.steps() * round / rounds,
              0,
              new NamedArrays().putAll(member.arrays())));
    }
    int at = 0;
    for (Plane plane : planes(first)) {
      Matrix matrix = Matrix.zeros(matrix(first, plane).rows(), matrix(first, plane).columns());
      for (int row = 0; row < matrix.rows(); row++, at += matrix.columns()) {
        System.arraycopy(flat, at, matrix.array(), matrix.offset(row), matrix.columns());
      }
      members.get(plane.member).arrays().put(plane.name, matrix);
    }
    return members;
  }

  /** What each member gives once {@code use} has had its run. */
  <T> List<T> run(List<MemberState> members, int threads, BiFunction<Run, MemberState, T> use) {
    List<T> results = new ArrayList<>();
    for (MemberState member : members) {
      try (Run run = new Run(start().outline(), member, Job::learner, threads)) {
        results.add(use.apply(run, member));
      }
    }
    return results;
  }
}
