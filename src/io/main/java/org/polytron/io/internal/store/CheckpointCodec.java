package org.polytron.io.internal.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Settings;
import org.polytron.io.Checkpoint;
import org.polytron.kernel.Matrix;
import org.polytron.train.Epoch;

/** The sections of a checkpoint, as docs/long-runs.md lays them out. An instance gathers them. */
public final class CheckpointCodec {
  private final ModelCodec outline = new ModelCodec();
  private final List<MemberState> members = new ArrayList<>();
  private Map<String, String> request = Map.of();
  private List<Epoch> history = List.of();
  private @Nullable Map<String, String> plan;
  private long fingerprint;

  private CheckpointCodec() {}

  public static void write(BinaryWriter file, Checkpoint checkpoint) throws IOException {
    RunState state = RunState.of(checkpoint.state());
    ModelCodec.write(file, state.outline());
    file.putSection("Request", out -> out.putMap(checkpoint.request()));
    file.putSection(
        "Plan",
        out -> {
          out.putMap(state.plan().flags());
          out.putLong(state.fingerprint());
        });
    for (MemberState member : state.members()) {
      file.putSection("State", out -> writeMember(out, member));
    }
    file.putSection("Epochs", out -> writeHistory(out, state.history()));
  }

  public static Checkpoint read(BinaryReader in) throws IOException {
    if (in.version == 1) {
      return VersionOne.readCheckpoint(in);
    }
    CheckpointCodec codec = new CheckpointCodec();
    in.getSections(tag -> codec.read(tag, in));
    Model outline = codec.outline.model();
    Settings plan = ModelCodec.known(ModelCodec.present(codec.plan), outline.rule().method());
    return new Checkpoint(
        new RunState(outline, plan, codec.members, codec.fingerprint, codec.history),
        codec.request);
  }

  private boolean read(String tag, BinaryReader in) throws IOException {
    switch (tag) {
      case "Request" -> request = readRequest(in);
      case "Plan" -> {
        plan = in.getMap();
        fingerprint = in.getLong();
      }
      case "State" ->
          members.add(
              new MemberState(
                  outline.readDesign(in),
                  in.getLong(),
                  in.getLong(),
                  in.getDouble(),
                  readArrays(in)));
      case "Epochs" -> history = readHistory(in);
      default -> {
        return outline.read(tag, in);
      }
    }
    return true;
  }

  /** Leaves out what no run can be asked for now. The state has all that came of it. */
  static Map<String, String> readRequest(BinaryReader in) throws IOException {
    Map<String, String> request = in.getMap();
    request.keySet().removeAll(List.of("the version of Polytron", "--metric"));
    return request;
  }

  private static void writeMember(BinaryWriter out, MemberState member) throws IOException {
    ModelCodec.writeDesign(out, member.design());
    out.putLong(member.steps());
    out.putLong(member.step());
    out.putDouble(member.epochLoss());
    out.putInt(member.arrays().matrices().size());
    for (Map.Entry<String, Matrix> matrix : member.arrays().matrices().entrySet()) {
      out.putString(matrix.getKey());
      out.putMatrix(matrix.getValue());
    }
    out.putInt(member.arrays().vectors().size());
    for (Map.Entry<String, double[]> vector : member.arrays().vectors().entrySet()) {
      out.putString(vector.getKey());
      out.putDoubles(vector.getValue());
    }
  }

  private static NamedArrays readArrays(BinaryReader in) throws IOException {
    NamedArrays arrays = new NamedArrays();
    for (int left = in.getCount(Integer.BYTES); left > 0; left--) {
      arrays.put(in.getString(), in.getMatrix());
    }
    for (int left = in.getCount(Integer.BYTES); left > 0; left--) {
      arrays.put(in.getString(), in.getDoubles());
    }
    return arrays;
  }

  private static void writeHistory(BinaryWriter out, List<Epoch> history) throws IOException {
    out.putInt(history.size());
    for (Epoch epoch : history) {
      out.putDouble(epoch.loss());
      out.putDouble(epoch.millis());
      for (OptionalDouble score : List.of(epoch.validationLoss(), epoch.validationAccuracy())) {
        out.putBoolean(score.isPresent());
        if (score.isPresent()) {
          out.putDouble(score.getAsDouble());
        }
      }
    }
  }

  static List<Epoch> readHistory(BinaryReader in) throws IOException {
    List<Epoch> history = new ArrayList<>();
    for (int left = in.getCount(2 * Double.BYTES); left > 0; left--) {
      history.add(
          new Epoch(
              history.size() + 1, in.getDouble(), in.getDouble(), readScore(in), readScore(in)));
    }
    return history;
  }

  private static OptionalDouble readScore(BinaryReader in) throws IOException {
    return in.getBoolean() ? OptionalDouble.of(in.getDouble()) : OptionalDouble.empty();
  }
}
