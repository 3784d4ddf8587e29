package org.polytron.cli.summary;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.polytron.cli.console.Csv;
import org.polytron.internal.net.Member;
import org.polytron.internal.net.Model;
import org.polytron.internal.net.Predictor;
import org.polytron.internal.net.Scorer;
import org.polytron.model.Classifier;

/** What {@code predict} prints for a row. Many threads may format batches at once. */
public final class PredictionFormat {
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
  private final String gap;
  private final String[] cells;
  private final Map<String, String> cellOf = new HashMap<>();

  /** Bare labels are printed as they are, unless they are to be {@code csv} or span lines. */
  public PredictionFormat(Classifier model, Columns columns, int top, boolean csv) {
    this.model = model;
    this.columns = columns;
    this.top = Math.min(top, model.labels().size());
    this.cells = model.labels().toArray(new String[0]);
    // Readers of CSV pass over a line with nothing on it.
    this.gap =
        (columns == Columns.NONE
                ? (csv ? "\"\"" : "")
                : ",".repeat(columns == Columns.TOP ? width() - 1 : width()))
            + "\n";
    for (int k = 0; k < cells.length; k++) {
      if (csv || columns != Columns.NONE || cells[k].contains("\n") || cells[k].contains("\r")) {
        cells[k] = Csv.cell(cells[k]);
      }
      cellOf.put(model.labels().get(k), cells[k]);
    }
  }

  /** The numbers in a row. */
  public int width() {
    return switch (columns) {
      case NONE -> 0;
      case CLASSES -> cells.length;
      case NEURONS -> Model.of(model).neurons();
      case TOP -> 2 * top;
    };
  }

  /** The first line; empty for bare labels. */
  public String header() {
    String score = model.method().hasProbabilities() ? "probability" : "score";
    StringBuilder line = new StringBuilder();
    switch (columns) {
      case NONE -> {
        return "";
      }
      case CLASSES -> line.append("label,").append(String.join(",", cells));
      case NEURONS -> {
        line.append("label");
        int[] numbers = new int[cells.length];
        for (Member member : Model.of(model).members()) {
          for (int n = 0; n < member.layout().neurons(); n++) {
            int k = member.layout().classOf(n);
            line.append(',').append(Csv.cell(model.labels().get(k) + "#" + ++numbers[k]));
          }
        }
      }
      case TOP -> {
        for (int place = 1; place <= top; place++) {
          line.append(place == 1 ? "" : ",").append("label" + place + "," + score + place);
        }
      }
    }
    return line.append('\n').toString();
  }

  /** The lines of empty cells that stand for some bad rows. */
  public String gap(long rows) {
    return gap.repeat(Math.toIntExact(rows));
  }

  /** A line for each row of a batch, and for each bad row just before it. */
  public String lines(Scorer batch, LongUnaryOperator badBefore) {
    StringBuilder text = new StringBuilder();
    float[] scores = new float[cells.length];
    for (int row = 0; row < batch.size(); row++) {
      text.append(gap(badBefore.applyAsLong(batch.firstRow() + row)));
      switch (columns) {
        case NONE -> text.append(cells[batch.predictedClass(row)]);
        case CLASSES -> append(text.append(cells[batch.classScores(row, scores)]), scores);
        case NEURONS ->
            append(text.append(cells[batch.predictedClass(row)]), batch.neuronScores(row));
        case TOP -> {
          batch.classScores(row, scores);
          String separator = "";
          for (Classifier.Candidate candidate : Predictor.of(model).rank(scores, top)) {
            text.append(separator).append(cellOf.get(candidate.label()));
            text.append(',').append(candidate.score());
            separator = ",";
          }
        }
      }
      text.append('\n');
    }
    return text.toString();
  }

  private static void append(StringBuilder text, float[] numbers) {
    for (float number : numbers) {
      text.append(',').append(number);
    }
  }
}
