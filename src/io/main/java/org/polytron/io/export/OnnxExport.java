package org.polytron.io.export;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.io.AtomicFiles;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/**
 * Writes a model as an ONNX graph of standard operators, encoder included. It takes raw float rows
 * as {@code input}, or with categories each column by name. Its outputs are {@code label} and, for
 * CCE and CE, {@code probabilities}.
 */
public final class OnnxExport {
  /** The largest message that Protocol Buffers can read. */
  private static final long MAX_BYTES = Integer.MAX_VALUE;

  private final OnnxGraph graph = new OnnxGraph();
  private final Model model;

  private OnnxExport(Model model) {
    this.model = model;
  }

  /**
   * Writes the file whole or not at all.
   *
   * @throws InvalidDataException if the model reads text or dates, or is too large for ONNX
   */
  public static void write(Classifier model, Path file) throws IOException {
    write(model, file, MAX_BYTES);
  }

  /** Writes the same bytes to a stream, which it leaves open. */
  public static void write(Classifier model, OutputStream out) throws IOException {
    message(model, MAX_BYTES).writeTo(out);
  }

  static void write(Classifier model, Path file, long maxBytes) throws IOException {
    AtomicFiles.write(file, message(model, maxBytes)::writeTo);
  }

  private static ProtoMessage message(Classifier model, long maxBytes) {
    ProtoMessage message = new OnnxExport(Model.of(model)).build();
    if (message.size() > maxBytes) {
      throw new InvalidDataException(
          "as ONNX the model takes "
              + message.size()
              + " bytes, and an ONNX file holds at most 2 GB; use fewer neurons or features, or"
              + " export it for NumPy");
    }
    return message;
  }

  private ProtoMessage build() {
    String raw = OnnxInputs.apply(graph, model.encoder().schema());
    List<OnnxEncoding> encodings = new ArrayList<>();
    for (Encoding encoding : model.encoder().encodings()) {
      encodings.add(OnnxEncoding.apply(graph, encoding, raw));
    }
    List<String> faults = new ArrayList<>();
    encodings.forEach(encoding -> faults.add(fault(encoding.checked())));
    List<String> classScores = new ArrayList<>();
    for (Member member : model.members()) {
      OnnxEncoding encoding = encodings.get(member.design().encoding());
      String scores = layers(model.layersOnRamps(member), encoding.inputs());
      faults.add(fault(scores));
      classScores.add(classScores(member, encoding.inputs(), scores));
    }
    String fault = graph.apply("Sum", faults.toArray(String[]::new));
    String total = graph.apply("Sum", classScores.toArray(String[]::new));
    Method method = model.rule().method();
    outputLabel(method.reconstructs() ? "ArgMin" : "ArgMax", total, fault);
    if (method.hasProbabilities()) {
      graph.output(
          "probabilities",
          graph.apply("Add", total, graph.unsqueeze(fault)),
          OnnxGraph.FLOAT,
          model.labels().size());
    }
    Map<String, String> metadata = new LinkedHashMap<>(model.provenance());
    metadata.put("method", model.rule().method().name());
    for (int k = 0; k < model.labels().size(); k++) {
      metadata.put("class." + k, model.labels().get(k));
    }
    if (model.encoder().schema() instanceof Schema.Table table) {
      for (int c = 0; c < table.columns().size(); c++) {
        metadata.put("column." + c, table.columns().get(c).name());
      }
    }
    return graph.toModel(metadata);
  }

  /** A graph cannot throw. This is 0 for a row whose values are all finite, and NaN otherwise. */
  private String fault(String values) {
    return graph.reduce("ReduceSum", graph.apply("Sub", values, values), 1);
  }

  /** A member's last scores. */
  private String layers(List<Matrix> layers, String inputs) {
    String values = inputs;
    for (int l = 0; l < layers.size(); l++) {
      Matrix layer = layers.get(l);
      int rows = layer.rows() - 1;
      String weights =
          graph.constant(OnnxGraph.FLOAT, Bytes.ofRows(layer, rows), rows, layer.columns());
      values =
          graph.apply(
              "Gemm",
              l == 0 ? values : activated(values, layers, l - 1),
              weights,
              graph.floats(layer.row(rows)));
    }
    return values;
  }

  /** A hidden layer's outputs. */
  private String activated(String scores, List<Matrix> layers, int layer) {
    if (!Member.isGated(layers, layer)) {
      return graph.apply("Relu", scores);
    }
    long units = layers.get(layer).columns() / 2;
    String gates = graph.apply("Slice", scores, graph.longs(0), graph.longs(units), graph.longs(1));
    String passed =
        graph.apply("Slice", scores, graph.longs(units), graph.longs(2 * units), graph.longs(1));
    return graph.apply("Mul", graph.apply("Relu", gates), passed);
  }

  /** A member's part of each class's score. */
  private String classScores(Member member, String inputs, String scores) {
    NeuronLayout layout = member.layout();
    return switch (model.rule().method()) {
      case CCE, CE ->
          graph.apply(
              "Mul",
              sharpened(layout, perClass(layout, "ReduceSum", graph.alongRows("Softmax", scores))),
              graph.scalar(member.design().share()));
      case AAMSE, DIVA -> reconstructionErrors(layout, inputs, scores);
      case LVQ -> perClass(layout, "ReduceMax", scores);
    };
  }

  /** The classes' shares to the power of the contrast, normalised again. */
  private String sharpened(NeuronLayout layout, String shares) {
    if (layout.contrast() == 1) {
      return shares;
    }
    String ratios =
        graph.apply("Div", shares, graph.unsqueeze(graph.reduce("ReduceMax", shares, 1)));
    String powers = graph.apply("Pow", ratios, graph.scalar(layout.contrast()));
    return graph.apply("Div", powers, graph.unsqueeze(graph.reduce("ReduceSum", powers, 1)));
  }

  /** Outputs the label of the best class, or the empty string for a row with a fault. */
  private void outputLabel(String chooser, String classScores, String fault) {
    List<String> names = new ArrayList<>(model.labels());
    names.add("");
    String chosen =
        graph.apply(
            "Where",
            graph.apply("IsNaN", fault),
            graph.longs(model.labels().size()),
            graph.reduce(chooser, classScores, 1));
    graph.output("label", graph.apply("Gather", graph.strings(names), chosen), OnnxGraph.STRING);
  }

  private String reconstructionErrors(NeuronLayout layout, String rows, String scores) {
    String targets = rows;
    String outputs = scores;
    Rule.LogisticRange range = model.rule().logistic();
    if (range != null) {
      String raised = graph.apply("Sub", rows, graph.scalar(range.low()));
      targets = graph.apply("Div", raised, graph.scalar(range.high() - range.low()));
      outputs = graph.apply("Sigmoid", scores);
    }
    String errors = graph.apply("Sub", splitEvenly(layout, outputs), graph.unsqueeze(targets));
    return graph.reduce("ReduceSumSquare", errors, 2);
  }

  /** Rows x neurons as rows x classes x neurons a class. */
  private String splitEvenly(NeuronLayout layout, String neuronValues) {
    return graph.apply("Reshape", neuronValues, graph.longs(0, layout.classes(), layout.count(0)));
  }

  /**
   * Reduces each class's neurons to one value. Classes with the same number of neurons are reduced
   * together, so nothing is padded and the graph grows only with the neurons.
   */
  private String perClass(NeuronLayout layout, String reduction, String neuronValues) {
    Map<Integer, List<Integer>> classesByCount = new TreeMap<>();
    for (int k = 0; k < layout.classes(); k++) {
      classesByCount.computeIfAbsent(layout.count(k), _ -> new ArrayList<>()).add(k);
    }
    if (classesByCount.size() == 1) {
      return graph.reduce(reduction, splitEvenly(layout, neuronValues), 2);
    }
    List<String> groups = new ArrayList<>();
    long[] places = new long[layout.classes()];
    int placed = 0;
    for (List<Integer> classes : classesByCount.values()) {
      groups.add(graph.reduce(reduction, gatherNeurons(layout, neuronValues, classes), 2));
      for (int k : classes) {
        places[k] = placed++;
      }
    }
    String grouped = graph.alongRows("Concat", groups.toArray(String[]::new));
    return graph.alongRows("Gather", grouped, graph.longs(places));
  }

  /** Rows x classes x neurons a class, for some classes that have equally many. */
  private String gatherNeurons(NeuronLayout layout, String neuronValues, List<Integer> classes) {
    long[] neurons =
        classes.stream()
            .flatMapToLong(k -> LongStream.range(layout.first(k), layout.first(k + 1)))
            .toArray();
    int count = layout.count(classes.get(0));
    return graph.alongRows(
        "Gather",
        neuronValues,
        graph.constant(OnnxGraph.INT64, Bytes.of(neurons), classes.size(), count));
  }
}
