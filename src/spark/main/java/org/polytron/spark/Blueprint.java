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
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Run;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.step.Parameter;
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

  private static List<Parameter> parameters(List<MemberState> members) {
    return members.stream().flatMap(member -> Parameter.allOf(member).stream()).toList();
  }

  /** The matrices of a flat state, in its order. */
  private static List<Matrix> matrices(List<Parameter> parameters) {
    return Stream.concat(
            parameters.stream().map(Parameter::values),
            parameters.stream().flatMap(parameter -> parameter.moments().stream()))
        .toList();
  }

  private static int size(Stream<Matrix> matrices) {
    return matrices.mapToInt(matrix -> matrix.rows() * matrix.columns()).reduce(0, Math::addExact);
  }

  /** How many values of a flat state are weights. */
  static int weights(List<MemberState> members) {
    return size(parameters(members).stream().map(Parameter::values));
  }

  /** The members' weights and their moments, all times a share. */
  static float[] flatten(List<MemberState> members, double share) {
    List<Matrix> matrices = matrices(parameters(members));
    float[] flat = new float[size(matrices.stream())];
    int at = 0;
    for (Matrix matrix : matrices) {
      for (int row = 0; row < matrix.rows(); row++, at += matrix.columns()) {
        for (int column = 0, from = matrix.offset(row); column < matrix.columns(); column++) {
          flat[at + column] = (float) share * matrix.array()[from + column];
        }
      }
    }
    return flat;
  }

  /** The members after some of the rounds, from their flat state. */
  List<MemberState> restore(float[] flat, long round, long rounds) {
    List<MemberState> members = new ArrayList<>();
    List<Parameter> parameters = new ArrayList<>();
    for (MemberState member : start().members()) {
      NamedArrays arrays = new NamedArrays().putAll(member.arrays());
      for (Parameter parameter : Parameter.allOf(member)) {
        parameter.save(arrays);
        parameters.add(parameter);
      }
      members.add(
          new MemberState(
              member.design(), member.steps(), member.steps() * round / rounds, 0, arrays));
    }
    int at = 0;
    for (Matrix matrix : matrices(parameters)) {
      for (int row = 0; row < matrix.rows(); row++, at += matrix.columns()) {
        System.arraycopy(flat, at, matrix.array(), matrix.offset(row), matrix.columns());
      }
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
