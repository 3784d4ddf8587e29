package org.polytron.io.internal.store;

import static org.polytron.io.internal.store.BinaryReader.require;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.EarlyStopping;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.math.Maths;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.step.Parameter;
import org.polytron.internal.step.Step;
import org.polytron.io.Checkpoint;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.train.Epoch;
import org.polytron.train.Recipe;

/** Migrates files of format version 1: one layer, whose settings stood only in its provenance. */
final class VersionOne {
  private VersionOne() {}

  static Model readModel(BinaryReader in) throws IOException {
    Method method = ModelCodec.readMethod(in);
    Map<String, String> provenance = in.getMap();
    List<String> labels = in.getStrings();
    NeuronLayout layout = ModelCodec.readLayout(in);
    Encoder encoder = new Encoder(SchemaCodec.read(in, 1), ModelCodec.readScaling(in));
    Rule rule = new Rule(method, ModelCodec.readRange(in));
    Settings settings = ModelCodec.complete(provenance, method);
    if (method.hasProbabilities()) {
      // A run that went on from a model could record another contrast than it had.
      settings = settings.with(Setting.CONTRAST, Maths.shortest(layout.contrast()));
    }
    Member member = new Member(new Design(settings, layout), List.of(in.getMatrix()));
    return new Model(labels, encoder, List.of(member), rule, provenance);
  }

  static Checkpoint readCheckpoint(BinaryReader in) throws IOException {
    Map<String, String> request = CheckpointCodec.readRequest(in);
    Model held = readModel(in);
    require(held.rule().method().hasProbabilities(), "only CCE and CE have checkpoints");
    double scale = in.getDouble();
    List<Matrix> moments = in.getMatrices();
    require(moments.isEmpty() || moments.size() == 2, "there are too many matrices");
    NamedArrays arrays =
        new Parameter(Parameter.Role.PLAIN, 0, held.lead().layers().get(0), moments)
            .save(new NamedArrays())
            .put(Parameter.SCALE, scale)
            .put(RunState.VERSION_ONE);
    put(arrays, List.of(EarlyStopping.BEST + ".0"), in.getMatrices());
    long steps = in.getLong();
    put(arrays, List.of(Step.BASIS), in.getMatrices());
    arrays.put(Step.ROW_LENGTH, in.getFloat());
    long fingerprint = in.getLong();
    float[] weights = in.getFloats();
    arrays.put(
        ClassTotals.WEIGHTS,
        IntStream.range(0, weights.length).mapToDouble(k -> weights[k]).toArray());
    MemberState member =
        new MemberState(held.lead().design(), steps, in.getLong(), in.getDouble(), arrays);
    List<Epoch> history = CheckpointCodec.readHistory(in);
    history.stream()
        .filter(epoch -> epoch.validationLoss().isPresent())
        .min(Comparator.comparingDouble(epoch -> epoch.validationLoss().orElseThrow()))
        .ifPresent(best ->
            arrays.put(EarlyStopping.BEST, best.number(), best.validationLoss().orElseThrow()));
    Settings plan =
        member
            .design()
            .settings()
            .unlike(Settings.paper(Method.CCE))
            .with(Setting.RECIPE, Recipe.PAPER);
    return new Checkpoint(
        new RunState(held.with(List.of()), plan, List.of(member), fingerprint, history), request);
  }

  private static void put(NamedArrays arrays, List<String> names, List<Matrix> matrices) {
    require(matrices.isEmpty() || matrices.size() == names.size(), "there are too many matrices");
    for (int i = 0; i < matrices.size(); i++) {
      arrays.put(names.get(i), matrices.get(i));
    }
  }
}
