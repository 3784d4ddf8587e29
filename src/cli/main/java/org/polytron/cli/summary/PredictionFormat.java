package org.polytron.cli.summary;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.polytron.cli.console.Csv;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Predictor;
import org.polytron.internal.predict.Scorer;
import org.polytron.model.Classifier;

/** What {@code predict} prints for a row. */
public final class PredictionFormat implements RowFormat {
  /** The columns after the label. */
  public enum Columns {
    NONE,
    CLASSES,
    NEURONS,
    TOP
  }

  private final Classifier model;
  private final Columns columns;
  private final int top;
  private final Decision decision;
  private final String[] cells;
  private final Map<String, String> cellOf = new HashMap<>();

  /** Stands for no label. Readers of CSV would pass over a line with nothing on it. */
  private final String none;

  /** Bare labels are printed as they are, unless they are to be {@code csv} or span lines. */
  public PredictionFormat(
      Classifier model, Columns columns, int top, Decision decision, boolean csv) {
    this.model = model;
    this.columns = columns;
    this.top = Math.min(top, model.labels().size());
    this.decision = decision;
    this.cells = model.labels().toArray(new String[0]);
    this.none = csv && columns == Columns.NONE ? "\"\"" : "";
    for (int k = 0; k < cells.length; k++) {
      if (csv || columns != Columns.NONE || cells[k].contains("\n") || cells[k].contains("\r")) {
        cells[k] = Csv.cell(cells[k]);
      }
      cellOf.put(model.labels().get(k), cells[k]);
    }
  }

  @Override
  public boolean isTable() {
    return columns != Columns.NONE;
  }

  @Override
  public List<String> header() {
    List<String> names = new ArrayList<>(columns == Columns.TOP ? List.of() : List.of("label"));
    if (columns == Columns.CLASSES) {
      names.addAll(model.labels());
    }
    int[] numbers = new int[cells.length];
    for (Member member :
        columns == Columns.NEURONS ? Model.of(model).members() : List.<Member>of()) {
      for (int n = 0; n < member.layout().neurons(); n++) {
        int k = member.layout().classOf(n);
        names.add(model.labels().get(k) + "#" + ++numbers[k]);
      }
    }
    for (int place = 1; columns == Columns.TOP && place <= top; place++) {
      names.add("label" + place);
      names.add((model.method().hasProbabilities() ? "probability" : "score") + place);
    }
    return names;
  }

  @Override
  public String gap() {
    return isTable() ? RowFormat.super.gap() : none;
  }

  @Override
  public Scorer.Wanted wanted() {
    return columns == Columns.NONE && decision.isPlain()
        ? Scorer.Wanted.CLASSES
        : Scorer.Wanted.SCORES;
  }

  @Override
  public String[] lines(Scorer batch) {
    String[] lines = new String[batch.size()];
    float[] scores = new float[cells.length];
    for (int row = 0; row < lines.length; row++) {
      boolean scored = columns == Columns.CLASSES || columns == Columns.TOP || !decision.isPlain();
      int k =
          scored ? decision.of(batch.classScores(row, scores), scores) : batch.predictedClass(row);
      String label = k < 0 ? none : cells[k];
      lines[row] =
          switch (columns) {
            case NONE -> label;
            case CLASSES -> line(label, scores);
            case NEURONS -> line(label, batch.neuronScores(row));
            case TOP ->
                Predictor.of(model).rank(scores, top).stream()
                    .map(candidate -> cellOf.get(candidate.label()) + "," + candidate.score())
                    .collect(Collectors.joining(","));
          };
    }
    return lines;
  }

  private static String line(String label, float[] numbers) {
    StringBuilder text = new StringBuilder(label);
    for (float number : numbers) {
      text.append(',').append(number);
    }
    return text.toString();
  }
}
