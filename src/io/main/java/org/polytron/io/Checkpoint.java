package org.polytron.io;

import static org.polytron.io.internal.store.BinaryReader.require;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.polytron.io.internal.store.BinaryReader;
import org.polytron.io.internal.store.BinaryWriter;
import org.polytron.io.internal.store.Container;
import org.polytron.io.internal.store.ModelCodec;
import org.polytron.kernel.Matrix;
import org.polytron.model.ModelParts;
import org.polytron.train.Epoch;
import org.polytron.train.TrainingState;

/**
 * An unfinished run as a file, which docs/long-runs.md lays out. A file that is cut, changed or not
 * a checkpoint throws {@link MalformedFileException}.
 *
 * @param request whatever names and values let the caller recognise its own run later
 */
public record Checkpoint(TrainingState state, Map<String, String> request) {
  private static final Container FILE = new Container("checkpoint", "\u0089PLYCKP\n", 1);

  /** Copies the map, in its order. */
  public Checkpoint {
    request = Collections.unmodifiableMap(new LinkedHashMap<>(request));
  }

  /** Writes with {@link AtomicFiles}: a failure or a kill leaves any earlier checkpoint whole. */
  public void save(Path file) throws IOException {
    FILE.write(file, this::write);
  }

  public static Checkpoint load(Path file) throws IOException {
    return FILE.read(file, Checkpoint::read);
  }

  private void write(BinaryWriter out) throws IOException {
    ModelCodec.writeMap(out, request);
    ModelCodec.write(out, state.parts());
    out.putDouble(state.weightScale());
    writeMatrices(out, state.moments());
    writeOptional(out, state.best());
    writePlan(out, state.plan());
    out.putLong(state.step());
    out.putDouble(state.epochLoss());
    out.putInt(state.history().size());
    for (Epoch epoch : state.history()) {
      out.putDouble(epoch.loss());
      out.putDouble(epoch.millis());
      writeOptional(out, epoch.validationLoss());
      writeOptional(out, epoch.validationAccuracy());
    }
  }

  private static Checkpoint read(BinaryReader in) throws IOException {
    Map<String, String> request = ModelCodec.readMap(in);
    ModelParts parts = ModelCodec.read(in);
    require(parts.method().hasProbabilities(), "only CCE and CE have checkpoints");
    double weightScale = in.getDouble();
    List<Matrix> moments = readMatrices(in, 2);
    Matrix best = readOptionalMatrix(in);
    TrainingState.Plan plan = readPlan(in);
    long step = in.getLong();
    double epochLoss = in.getDouble();
    List<Epoch> history = new ArrayList<>();
    for (int left = in.getCount(2 * Double.BYTES); left > 0; left--) {
      history.add(
          new Epoch(
              history.size() + 1,
              in.getDouble(),
              in.getDouble(),
              readOptional(in),
              readOptional(in)));
    }

    return new Checkpoint(
        new TrainingState(parts, weightScale, moments, best, plan, step, epochLoss, history),
        request);
  }

  private static void writeMatrices(BinaryWriter out, List<Matrix> matrices) throws IOException {
    out.putInt(matrices.size());
    for (Matrix matrix : matrices) {
      out.putMatrix(matrix);
    }
  }

  private static List<Matrix> readMatrices(BinaryReader in, int most) throws IOException {
    int count = in.getInt();
    require(count >= 0 && count <= most, "there are too many matrices");
    List<Matrix> matrices = new ArrayList<>();
    while (matrices.size() < count) {
      matrices.add(in.getMatrix());
    }
    return matrices;
  }

  private static void writeOptional(BinaryWriter out, @Nullable Matrix matrix) throws IOException {
    writeMatrices(out, matrix == null ? List.of() : List.of(matrix));
  }

  private static @Nullable Matrix readOptionalMatrix(BinaryReader in) throws IOException {
    List<Matrix> matrices = readMatrices(in, 1);
    return matrices.isEmpty() ? null : matrices.get(0);
  }

  private static void writePlan(BinaryWriter out, TrainingState.Plan plan) throws IOException {
    out.putLong(plan.steps());
    writeOptional(out, plan.basis());
    out.putFloat(plan.rowLength());
    out.putLong(plan.fingerprint());
    out.putInt(plan.classWeights().size());
    for (float weight : plan.classWeights()) {
      out.putFloat(weight);
    }
  }

  private static TrainingState.Plan readPlan(BinaryReader in) throws IOException {
    long steps = in.getLong();
    Matrix basis = readOptionalMatrix(in);
    float rowLength = in.getFloat();
    long fingerprint = in.getLong();
    List<Float> classWeights = new ArrayList<>();
    for (float weight : in.getFloats()) {
      classWeights.add(weight);
    }
    return new TrainingState.Plan(steps, basis, rowLength, classWeights, fingerprint);
  }

  private static void writeOptional(BinaryWriter out, OptionalDouble value) throws IOException {
    out.putBoolean(value.isPresent());
    if (value.isPresent()) {
      out.putDouble(value.getAsDouble());
    }
  }

  private static OptionalDouble readOptional(BinaryReader in) throws IOException {
    return in.getBoolean() ? OptionalDouble.of(in.getDouble()) : OptionalDouble.empty();
  }
}
