package org.polytron.tribuo;

import ai.onnx.proto.OnnxMl;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.oracle.labs.mlrg.olcut.util.Pair;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serial;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Predictor;
import org.polytron.io.ModelFiles;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.ProbabilisticClassifier;
import org.tribuo.Example;
import org.tribuo.Excuse;
import org.tribuo.ImmutableFeatureMap;
import org.tribuo.ImmutableOutputInfo;
import org.tribuo.Model;
import org.tribuo.ONNXExportable;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;
import org.tribuo.impl.ModelDataCarrier;
import org.tribuo.protos.core.ModelDataProto;
import org.tribuo.protos.core.ModelProto;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.util.onnx.ONNXContext;
import org.tribuo.util.onnx.ONNXNode;
import org.tribuo.util.onnx.ONNXRef;

/** What a {@link PolytronTrainer} trains. Its scores are probabilities. Threads may share it. */
public final class PolytronModel extends Model<Label> implements ONNXExportable {
  @Serial private static final long serialVersionUID = 1;

  private static final int PROTO_VERSION = 0;

  private final transient ProbabilisticClassifier classifier;

  /** Whether a column is centred, which is done in double precision on a dense row. */
  private final transient boolean centred;

  PolytronModel(
      String name,
      ModelProvenance provenance,
      ImmutableFeatureMap features,
      ImmutableOutputInfo<Label> outputs,
      ProbabilisticClassifier classifier) {
    super(name, provenance, features, outputs, true);
    this.classifier = classifier;
    this.centred = !Predictor.of(classifier).model().encoder().keepsZeros();
  }

  /** The model in Polytron's own terms. Its columns are Tribuo's features, in order of id. */
  public ProbabilisticClassifier classifier() {
    return classifier;
  }

  @Override
  public Prediction<Label> predict(Example<Label> example) {
    ExampleRow row = ExampleRow.of(example, featureIDMap);
    if (row.count == 0) {
      throw new InvalidDataException("the model knows none of the features of " + example);
    }
    float[] probabilities =
        centred
            ? classifier.probabilities(row.dense())
            : classifier.probabilities(row.sparseIndices(), row.sparseValues());
    List<String> labels = classifier.labels();
    Map<String, Label> scores = new LinkedHashMap<>();
    int best = 0;
    for (int k = 0; k < probabilities.length; k++) {
      scores.put(labels.get(k), new Label(labels.get(k), probabilities[k]));
      best = probabilities[k] > probabilities[best] ? k : best;
    }
    // A fold or a sample keeps the whole data set's labels, even those that it has no example of.
    for (int id = 0; scores.size() < outputIDInfo.size(); id++) {
      scores.computeIfAbsent(outputIDInfo.getOutput(id).getLabel(), label -> new Label(label, 0));
    }
    return new Prediction<>(scores.get(labels.get(best)), scores, row.count, example, true);
  }

  /** For each class, the n features that move it the most, or all if n is negative. */
  @Override
  public Map<String, List<Pair<String, Double>>> getTopFeatures(int n) {
    double[][] strongest =
        Predictor.of(classifier).model().isOneLayer() ? strongestWeights() : effects();
    Map<String, List<Pair<String, Double>>> top = new LinkedHashMap<>();
    for (int k = 0; k < strongest.length; k++) {
      double[] own = strongest[k];
      top.put(
          classifier.labels().get(k),
          IntStream.range(0, own.length)
              .mapToObj(j -> new Pair<>(featureIDMap.get(j).getName(), own[j]))
              .sorted(Comparator.comparingDouble(pair -> -Math.abs(pair.getB())))
              .limit(n < 0 ? own.length : n)
              .toList());
    }
    return top;
  }

  /** A feature's largest weight among each class's neurons, less its mean over all neurons. */
  private double[][] strongestWeights() {
    Member member = Predictor.of(classifier).model().lead();
    Matrix weights = member.layers().get(0);
    NeuronLayout layout = member.layout();
    double[][] strongest = new double[layout.classes()][featureIDMap.size()];
    for (int j = 0; j < featureIDMap.size(); j++) {
      float[] row = weights.row(j);
      double mean = IntStream.range(0, row.length).mapToDouble(i -> row[i]).sum() / row.length;
      for (int neuron = 0; neuron < row.length; neuron++) {
        double[] own = strongest[layout.classOf(neuron)];
        own[j] = Math.abs(row[neuron] - mean) > Math.abs(own[j]) ? row[neuron] - mean : own[j];
      }
    }
    return strongest;
  }

  /**
   * How far each class's log probability rises as one feature of a typical row crosses its unit.
   */
  private double[][] effects() {
    var model = Predictor.of(classifier).model();
    Scaling scaling = model.encoding(model.lead().design()).scaling();
    double[] row = scaling.centres();
    float[] scales = scaling.scales();
    double[][] effects = new double[classifier.labels().size()][row.length];
    for (int j = 0; j < row.length; j++) {
      double centre = row[j];
      for (int side = -1; scales[j] != 0 && side <= 1; side += 2) {
        row[j] = centre + (double) side / scales[j];
        float[] probabilities = classifier.probabilities(row);
        for (int k = 0; k < effects.length; k++) {
          effects[k][j] += side * Math.log(Math.max(probabilities[k], Float.MIN_NORMAL));
        }
      }
      row[j] = centre;
    }
    return effects;
  }

  /** Empty: a class's probability is not a sum of one term a feature. */
  @Override
  public Optional<Excuse<Label>> getExcuse(Example<Label> example) {
    return Optional.empty();
  }

  @Override
  protected PolytronModel copy(String newName, ModelProvenance newProvenance) {
    return new PolytronModel(newName, newProvenance, featureIDMap, outputIDInfo, classifier);
  }

  /**
   * A graph from {@code input}, the features by id, to {@code output}, the labels' probabilities by
   * id.
   */
  @Override
  public OnnxMl.ModelProto exportONNXModel(String domain, long modelVersion) {
    ONNXContext context = new ONNXContext();
    context.setName("Polytron");
    writeONNXGraph(context.floatInput(featureIDMap.size()))
        .assignTo(context.floatOutput(outputIDInfo.size()));
    OnnxMl.ModelProto.Builder model =
        ONNXExportable.buildModel(context, domain, modelVersion, this).toBuilder();
    for (int id = 0; id < featureIDMap.size(); id++) {
      model
          .addMetadataPropsBuilder()
          .setKey("column." + id)
          .setValue(featureIDMap.get(id).getName());
    }
    return model.build();
  }

  @Override
  public ONNXNode writeONNXGraph(ONNXRef<?> input) {
    return SplicedGraph.probabilities(
        classifier,
        input,
        IntStream.range(0, outputIDInfo.size())
            .mapToObj(id -> outputIDInfo.getOutput(id).getLabel())
            .toList());
  }

  /** The message's data is Tribuo's own metadata, with its length, and then our model file. */
  @Override
  public ModelProto serialize() {
    ByteString.Output out = ByteString.newOutput();
    try {
      createDataCarrier().serialize().writeDelimitedTo(out);
      ModelFiles.save(classifier, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ModelProto.newBuilder()
        .setVersion(PROTO_VERSION)
        .setClassName(PolytronModel.class.getName())
        .setSerializedData(Any.pack(BytesValue.of(out.toByteString())))
        .build();
  }

  /** The factory that {@link Model#deserialize} looks for. */
  public static PolytronModel deserializeFromProto(int version, String className, Any message)
      throws IOException {
    if (version != PROTO_VERSION) {
      throw new InvalidDataException(
          className + ": expected version " + PROTO_VERSION + ", found " + version);
    }
    InputStream in = message.unpack(BytesValue.class).getValue().newInput();
    ModelDataCarrier<?> data = ModelDataCarrier.deserialize(ModelDataProto.parseDelimitedFrom(in));
    if (!(ModelFiles.load(in) instanceof ProbabilisticClassifier classifier)
        || classifier.schema().features() != data.featureDomain().size()
        || !(data.outputDomain().getOutput(0) instanceof Label)) {
      throw new InvalidDataException(className + ": the weights do not fit Tribuo's metadata");
    }
    @SuppressWarnings("unchecked")
    ImmutableOutputInfo<Label> outputs = (ImmutableOutputInfo<Label>) data.outputDomain();
    return new PolytronModel(
        data.name(), data.provenance(), data.featureDomain(), outputs, classifier);
  }

  @Serial
  private Object writeReplace() {
    return new SerialForm(serialize().toByteArray());
  }

  /** Java serialisation, which every Tribuo model supports, carries the protobuf form. */
  private record SerialForm(byte[] proto) implements Serializable {
    @Serial
    private Object readResolve() throws IOException {
      return Model.deserialize(ModelProto.parseFrom(proto));
    }
  }
}
