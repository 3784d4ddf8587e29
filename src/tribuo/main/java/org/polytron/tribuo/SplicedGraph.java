package org.polytron.tribuo;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.polytron.io.export.OnnxExport;
import org.polytron.model.Classifier;
import org.tribuo.util.onnx.ONNXAttribute;
import org.tribuo.util.onnx.ONNXContext;
import org.tribuo.util.onnx.ONNXNode;
import org.tribuo.util.onnx.ONNXOperator;
import org.tribuo.util.onnx.ONNXOperators;
import org.tribuo.util.onnx.ONNXRef;

/** Copies Polytron's own ONNX graph into one of Tribuo's, as far as its probabilities need it. */
final class SplicedGraph {
  private final ONNXContext context;
  private final Map<String, NodeProto> makers = new HashMap<>();
  private final Map<String, ONNXRef<?>> copies = new HashMap<>();

  private SplicedGraph(GraphProto graph, ONNXRef<?> input) {
    this.context = input.onnxContext();
    copies.put("input", input);
    graph.getNodeList().forEach(node -> makers.put(node.getOutput(0), node));
    for (TensorProto tensor : graph.getInitializerList()) {
      AttributeProto.Builder value =
          AttributeProto.newBuilder()
              .setName("value")
              .setType(AttributeProto.AttributeType.TENSOR)
              .setT(tensor);
      makers.put(
          tensor.getName(),
          NodeProto.newBuilder().setOpType("Constant").addAttribute(value).build());
    }
  }

  /** The probabilities of the given labels, in that order; 0 for one that the model lacks. */
  static ONNXNode probabilities(Classifier model, ONNXRef<?> input, List<String> labels) {
    ByteString.Output bytes = ByteString.newOutput();
    ONNXRef<?> own;
    try {
      OnnxExport.write(model, bytes);
      own =
          new SplicedGraph(ModelProto.parseFrom(bytes.toByteString()).getGraph(), input)
              .copy("probabilities");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ONNXContext context = input.onnxContext();
    long[] places =
        labels.stream().mapToLong(label -> Math.max(0, model.labels().indexOf(label))).toArray();
    double[] known =
        labels.stream().mapToDouble(label -> model.labels().contains(label) ? 1 : 0).toArray();
    return own.apply(ONNXOperators.GATHER, context.array("places", places), Map.of("axis", 1))
        .apply(ONNXOperators.MUL, context.array("known", known, true));
  }

  private ONNXRef<?> copy(String value) {
    ONNXRef<?> copy = copies.get(value);
    if (copy == null) {
      NodeProto node = Objects.requireNonNull(makers.get(value));
      List<ONNXRef<?>> inputs = node.getInputList().stream().<ONNXRef<?>>map(this::copy).toList();
      copy = context.operation(new Verbatim(node), inputs, "polytron");
      copies.put(value, copy);
    }
    return copy;
  }

  /** An operator that is one given node, under the names that Tribuo picks. */
  private record Verbatim(NodeProto node) implements ONNXOperator {
    @Override
    public NodeProto build(
        ONNXContext context, String[] inputs, String[] outputs, Map<String, Object> attributes) {
      return node.toBuilder()
          .setName(outputs[0])
          .clearInput()
          .addAllInput(List.of(inputs))
          .clearOutput()
          .addAllOutput(List.of(outputs))
          .build();
    }

    @Override
    public String getOpName() {
      return node.getOpType();
    }

    @Override
    public int getNumInputs() {
      return node.getInputCount();
    }

    @Override
    public int getNumOptionalInputs() {
      return 0;
    }

    @Override
    public int getNumOutputs() {
      return 1;
    }

    @Override
    public Map<String, ONNXAttribute> getAttributes() {
      return Map.of();
    }

    @Override
    public Set<String> getMandatoryAttributeNames() {
      return Set.of();
    }

    @Override
    public int getOpVersion() {
      return ONNXOperators.getOpsetVersion();
    }

    @Override
    public String getOpDomain() {
      return "";
    }
  }
}
