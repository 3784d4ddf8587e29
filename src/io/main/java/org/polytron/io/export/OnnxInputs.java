package org.polytron.io.export;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.read.ReadingNotes;

/**
 * A graph's inputs: one of rows, or for a table with categories one for each column, under its
 * name.
 */
final class OnnxInputs {
  private static final List<String> OUTPUTS = List.of("label", "probabilities");

  private OnnxInputs() {}

  /** Adds the inputs, and returns the raw rows that they make. */
  static String apply(OnnxGraph graph, Schema schema) {
    List<Schema.Column> columns =
        schema instanceof Schema.Table table ? table.columns() : List.of();
    for (Schema.Column column : columns) {
      if (column.content() != null && !(column.content() instanceof Schema.Numbers)) {
        throw new InvalidDataException(
            "the column "
                + Text.quote(column.name())
                + " holds "
                + ReadingNotes.kindOf(column.content())
                + ", which ONNX's operators cannot read as Polytron does; serve the model from Java, or train with that column under --categorical or --ignore");
      }
    }
    if (!(schema instanceof Schema.Table table)) {
      return graph.input("input", OnnxGraph.FLOAT, schema.features());
    }
    CellDecoder[] decoders = CellDecoder.of(table);
    if (columns.stream().allMatch(column -> column.categories().isEmpty())) {
      return withoutMarks(
          graph, graph.input("input", OnnxGraph.FLOAT, schema.features()), decoders);
    }
    String[] parts = new String[decoders.length];
    Set<String> taken = new HashSet<>(OUTPUTS);
    columns.forEach(column -> taken.add(column.name()));
    for (int c = 0; c < parts.length; c++) {
      Schema.Column column = columns.get(c);
      String name = column.name();
      while (OUTPUTS.contains(column.name()) && !taken.add(name)) {
        name += "_";
      }
      parts[c] =
          !column.categories().isEmpty()
              ? oneHot(
                  graph,
                  graph.input(name, OnnxGraph.STRING, 1),
                  column,
                  decoders[c],
                  table.layout().missing())
              : graph.input(name, OnnxGraph.FLOAT, column.features());
    }
    return withoutMarks(graph, graph.alongRows("Concat", parts), decoders);
  }

  /** Makes NaN of the numbers, such as -999, that mark a missing cell in a column of numbers. */
  private static String withoutMarks(OnnxGraph graph, String rows, CellDecoder[] decoders) {
    String cleaned = rows;
    for (double mark : decoders.length == 0 ? new double[0] : decoders[0].numericMarks()) {
      CellDecoder last = decoders[decoders.length - 1];
      float[] marks = new float[last.firstFeature + last.column.features()];
      Arrays.fill(marks, Float.NaN);
      for (CellDecoder decoder : decoders) {
        marks[decoder.firstFeature] = decoder.column.isNumber() ? (float) mark : Float.NaN;
      }
      cleaned =
          graph.apply(
              "Where",
              graph.apply("Equal", rows, graph.floats(marks)),
              graph.scalar(Float.NaN),
              cleaned);
    }
    return cleaned;
  }

  /**
   * A graph cannot fold letter case, so it lists each category's usual spellings, and the marks of
   * missing cells.
   */
  private static String oneHot(
      OnnxGraph graph,
      String cells,
      Schema.Column column,
      CellDecoder decoder,
      List<String> marks) {
    Map<String, Integer> places = new LinkedHashMap<>();
    for (String name :
        Stream.of(column.categories(), marks, List.of("", "0", "1", "false", "true", "no", "yes"))
            .flatMap(List::stream)
            .toList()) {
      String lower = name.toLowerCase(Locale.ROOT);
      String title =
          name.isEmpty() || Character.isSurrogate(lower.charAt(0))
              ? name
              : lower.substring(0, 1).toUpperCase(Locale.ROOT) + lower.substring(1);
      for (String spelling : List.of(name, lower, title, name.toUpperCase(Locale.ROOT))) {
        places.put(spelling, decoder.category(spelling, true));
      }
    }
    places.values().removeIf(place -> place < 0);
    String place = graph.lookUp(cells, places, column.categories().indexOf(CellDecoder.RARE));
    String matches =
        graph.apply("Equal", place, graph.longs(LongStream.range(0, column.features()).toArray()));
    return graph.apply("Where", matches, graph.scalar(1), graph.scalar(0));
  }
}
