package org.polytron.io.export;

import java.util.List;
import java.util.Map;

/**
 * An ONNX graph under construction. A method that adds a value returns its name. The numbers of
 * fields and types are those of {@code onnx.proto}.
 */
final class OnnxGraph {
  static final int FLOAT = 1;
  static final int INT64 = 7;
  static final int STRING = 8;

  private static final int IR_VERSION = 7;
  private static final int OPSET = 13;
  private static final int INT_ATTRIBUTE = 2;
  private static final int INTS_ATTRIBUTE = 7;
  private static final int STRINGS_ATTRIBUTE = 8;

  /** The domain of the operator that looks strings up, and its version. */
  private static final String ML = "ai.onnx.ml";

  private static final int ML_OPSET = 2;
  private static final String LOOK_UP = "LabelEncoder";

  private final ProtoMessage graph = new ProtoMessage().add(/* name */ 2, "polytron");
  private int values;
  private boolean usesMl;

  /** An input with a free first dimension, followed by the given ones. */
  String input(String name, int type, long... shape) {
    graph.add(/* input */ 11, describe(name, type, shape));
    return name;
  }

  /** Makes a value an output, with a free first dimension followed by the given ones. */
  void output(String name, String value, int type, long... shape) {
    node("Identity", name, List.of(), value);
    graph.add(/* output */ 12, describe(name, type, shape));
  }

  String scalar(float value) {
    return constant(FLOAT, Bytes.of(new float[] {value}));
  }

  String floats(float[] vector) {
    return constant(FLOAT, Bytes.of(vector), vector.length);
  }

  String longs(long... vector) {
    return constant(INT64, Bytes.of(vector), vector.length);
  }

  String strings(List<String> vector) {
    ProtoMessage tensor = new ProtoMessage();
    vector.forEach(text -> tensor.add(/* string_data */ 6, text));
    return initializer(tensor, STRING, vector.size());
  }

  String constant(int type, Bytes data, long... shape) {
    return initializer(new ProtoMessage().add(/* raw_data */ 9, data), type, shape);
  }

  String apply(String operator, String... inputs) {
    return node(operator, name(operator), List.of(), inputs);
  }

  /** Applies an operator that works along an axis, such as Softmax, to the second one. */
  String alongRows(String operator, String... inputs) {
    return node(operator, name(operator), List.of(attribute("axis", 1)), inputs);
  }

  /** Applies ArgMax, ArgMin or a Reduce operator to one axis, which the result lacks. */
  String reduce(String operator, String input, int axis) {
    ProtoMessage drop = attribute("keepdims", 0);
    if (operator.equals("ReduceSum")) {
      return node(operator, name(operator), List.of(drop), input, longs(axis));
    }
    ProtoMessage where =
        operator.startsWith("Arg")
            ? attribute("axis", axis)
            : new ProtoMessage()
                .add(/* name */ 1, "axes")
                .add(/* ints */ 8, axis)
                .add(/* type */ 20, INTS_ATTRIBUTE);
    return node(operator, name(operator), List.of(drop, where), input);
  }

  /** The number that a map has for each string, or else the given one. */
  String lookUp(String input, Map<String, Integer> numbers, int otherwise) {
    ProtoMessage keys =
        new ProtoMessage().add(/* name */ 1, "keys_strings").add(/* type */ 20, STRINGS_ATTRIBUTE);
    ProtoMessage found =
        new ProtoMessage().add(/* name */ 1, "values_int64s").add(/* type */ 20, INTS_ATTRIBUTE);
    numbers.forEach((key, number) -> {
      keys.add(/* strings */ 9, key);
      found.add(/* ints */ 8, number);
    });
    usesMl = true;
    return node(
        LOOK_UP, name(LOOK_UP), List.of(keys, found, attribute("default_int64", otherwise)), input);
  }

  /** Inserts a second axis of length 1. */
  String unsqueeze(String input) {
    return apply("Unsqueeze", input, longs(1));
  }

  /** The content of an ONNX file that holds this graph. */
  ProtoMessage toModel(Map<String, String> metadata) {
    ProtoMessage model =
        new ProtoMessage()
            .add(/* ir_version */ 1, IR_VERSION)
            .add(/* producer_name */ 2, "Polytron")
            .add(/* graph */ 7, graph)
            .add(/* opset_import */ 8, new ProtoMessage().add(1, "").add(2, OPSET));
    if (usesMl) {
      model.add(/* opset_import */ 8, new ProtoMessage().add(1, ML).add(2, ML_OPSET));
    }
    metadata.forEach((key, value) ->
        model.add(/* metadata_props */ 14, new ProtoMessage().add(1, key).add(2, value)));
    return model;
  }

  private String name(String kind) {
    // No column has a name with a blank at its start.
    return " " + kind + values++;
  }

  private String node(
      String operator, String output, List<ProtoMessage> attributes, String... inputs) {
    ProtoMessage node = new ProtoMessage();
    for (String input : inputs) {
      node.add(/* input */ 1, input);
    }
    node.add(/* output */ 2, output).add(/* name */ 3, output).add(/* op_type */ 4, operator);
    if (operator.equals(LOOK_UP)) {
      node.add(/* domain */ 7, ML);
    }
    attributes.forEach(attribute -> node.add(/* attribute */ 5, attribute));
    graph.add(/* node */ 1, node);
    return output;
  }

  private String initializer(ProtoMessage tensor, int type, long... shape) {
    String name = name("constant");
    for (long length : shape) {
      tensor.add(/* dims */ 1, length);
    }
    graph.add(/* initializer */ 5, tensor.add(/* data_type */ 2, type).add(/* name */ 8, name));
    return name;
  }

  private static ProtoMessage attribute(String name, long value) {
    return new ProtoMessage()
        .add(/* name */ 1, name)
        .add(/* i */ 3, value)
        .add(/* type */ 20, INT_ATTRIBUTE);
  }

  private static ProtoMessage describe(String name, int type, long... shape) {
    ProtoMessage dimensions =
        new ProtoMessage().add(/* dim */ 1, new ProtoMessage().add(/* dim_param */ 2, "rows"));
    for (long length : shape) {
      dimensions.add(/* dim */ 1, new ProtoMessage().add(/* dim_value */ 1, length));
    }
    ProtoMessage tensor =
        new ProtoMessage().add(/* elem_type */ 1, type).add(/* shape */ 2, dimensions);
    return new ProtoMessage()
        .add(/* name */ 1, name)
        .add(/* type */ 2, new ProtoMessage().add(/* tensor_type */ 1, tensor));
  }
}
