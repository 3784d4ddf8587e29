package org.polytron.io.export;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.net.Model;
import org.polytron.internal.net.Rule;
import org.polytron.io.AtomicFiles;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;

/**
 * Writes a model as an ONNX graph of standard operators, scaling included. Its input {@code input}
 * takes raw float rows. Its outputs are {@code label} and, for CCE and CE, {@code probabilities}.
 */
public final class OnnxExport {
  /** The largest message that Protocol Buffers can read. */
  private static final long MAX_BYTES = Integer.MAX_VALUE;

  private final OnnxGraph graph = new OnnxGraph();
  private final Model model;
  private final NeuronLayout layout;
  private final int features;

  private OnnxExport(Model model) {
    this.model = model;
    this.layout = model.lead().layout();
    this.features = model.encoder().schema().features();
  }

  /**
   * Writes the file whole or not at all.
   *
   * @throws InvalidDataException if the model reads text columns, or is too large for ONNX
   */
  public static void write(Classifier model, Path file) throws IOException {
    write(model, file, MAX_BYTES);
  }

  static void write(Classifier model, Path file, long maxBytes) throws IOException {
    refuseText(model.schema());
    ProtoMessage message = new OnnxExport(Model.of(model)).build();
    if (message.size() > maxBytes) {
      throw new InvalidDataException(
          "as ONNX the model takes "
              + message.size()
              + " bytes, and an ONNX file holds at most 2 GB; use fewer neurons or features, or"
              + " export it for NumPy");
    }
    AtomicFiles.write(file, message::writeTo);
  }

  private static void refuseText(Schema schema) {
    if (schema instanceof Schema.Table table) {
      for (Schema.Column column : table.columns()) {
        if (!column.categories().isEmpty()) {
          throw new InvalidDataException(
              "the column '"
                  + column.name()
                  + "' holds text, and the ONNX input is rows of numbers; train on data whose text"
                  + " columns are encoded as numbers, or export the model for NumPy");
        }
      }
    }
  }

  private ProtoMessage build() {
    String rows =
        OnnxScaling.apply(
            graph,
            model.encoding(model.lead().design()).scaling(),
            graph.input("input", OnnxGraph.FLOAT, features));
    Matrix weights = model.lead().layers().get(0);
    String scores =
        graph.apply(
            "Gemm",
            rows,
            graph.constant(
                OnnxGraph.FLOAT, Bytes.ofRows(weights, features), features, layout.neurons()),
            graph.floats(weights.row(features)));
    // A graph cannot throw. This is 0 for a row whose scores are all finite, and NaN otherwise.
    String total = graph.reduce("ReduceSum", scores, 1);
    String fault = graph.apply("Sub", total, total);
    switch (model.rule().method()) {
      case CCE, CE -> {
        String probabilities = sharpened(perClass("ReduceSum", graph.alongRows("Softmax", scores)));
        outputLabel("ArgMax", probabilities, fault);
        graph.output(
            "probabilities",
            graph.apply("Add", probabilities, graph.unsqueeze(fault)),
            OnnxGraph.FLOAT,
            layout.classes());
      }
      case AAMSE -> outputLabel("ArgMin", reconstructionErrors(rows, scores), fault);
      case LVQ -> outputLabel("ArgMax", perClass("ReduceMax", scores), fault);
    }
    Map<String, String> metadata = new LinkedHashMap<>(model.provenance());
    metadata.put("method", model.rule().method().name());
    for (int k = 0; k < layout.classes(); k++) {
      metadata.put("class." + k, model.labels().get(k));
    }
    return graph.toModel(metadata);
  }

  /** The classes' shares to the power of the contrast, normalised again. */
  private String sharpened(String shares) {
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
            graph.longs(layout.classes()),
            graph.reduce(chooser, classScores, 1));
    graph.output("label", graph.apply("Gather", graph.strings(names), chosen), OnnxGraph.STRING);
  }

  private String reconstructionErrors(String rows, String scores) {
    String targets = rows;
    String outputs = scores;
    Rule.LogisticRange range = model.rule().logistic();
    if (range != null) {
      String raised = graph.apply("Sub", rows, graph.scalar(range.low()));
      targets = graph.apply("Div", raised, graph.scalar(range.high() - range.low()));
      outputs = graph.apply("Sigmoid", scores);
    }
    String errors = graph.apply("Sub", splitEvenly(outputs), graph.unsqueeze(targets));
    return graph.reduce("ReduceSumSquare", errors, 2);
  }

  /** Rows x neurons as rows x classes x neurons a class. */
  private String splitEvenly(String neuronValues) {
    return graph.apply("Reshape", neuronValues, graph.longs(0, layout.classes(), layout.count(0)));
  }

  /**
   * Reduces each class's neurons to one value. Classes with the same number of neurons are reduced
   * together, so nothing is padded and the graph grows only with the neurons.
   */
  private String perClass(String reduction, String neuronValues) {
    Map<Integer, List<Integer>> classesByCount = new TreeMap<>();
    for (int k = 0; k < layout.classes(); k++) {
      classesByCount.computeIfAbsent(layout.count(k), unused -> new ArrayList<>()).add(k);
    }
    if (classesByCount.size() == 1) {
      return graph.reduce(reduction, splitEvenly(neuronValues), 2);
    }
    List<String> groups = new ArrayList<>();
    long[] places = new long[layout.classes()];
    int placed = 0;
    for (List<Integer> classes : classesByCount.values()) {
      groups.add(graph.reduce(reduction, gatherNeurons(neuronValues, classes), 2));
      for (int k : classes) {
        places[k] = placed++;
      }
    }
    String grouped = graph.alongRows("Concat", groups.toArray(String[]::new));
    return graph.alongRows("Gather", grouped, graph.longs(places));
  }

  /** Rows x classes x neurons a class, for some classes that have equally many. */
  private String gatherNeurons(String neuronValues, List<Integer> classes) {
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
