package org.polytron.cli.summary;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.polytron.cli.console.Csv;
import org.polytron.data.Schema;
import org.polytron.internal.predict.Explainer;
import org.polytron.internal.predict.Predictor;
import org.polytron.internal.predict.Scorer;
import org.polytron.model.Classifier;
import org.polytron.model.Explanation;

/**
 * What {@code explain} prints for a row. A model with text has each reason's word too, after the
 * others.
 */
public final class ExplanationFormat implements RowFormat {
  private final Explainer explainer;
  private final int reasons;
  private final boolean words;

  /** At most so many reasons, and no more than the model has columns or terms. */
  public ExplanationFormat(Classifier model, int most) {
    this.explainer = Predictor.of(model).explainer();
    List<Schema.Column> columns =
        model.schema() instanceof Schema.Table table ? table.columns() : List.of();
    this.words = columns.stream().anyMatch(column -> column.content() instanceof Schema.Words);
    this.reasons =
        Math.min(most, columns.isEmpty() || words ? model.schema().features() : columns.size());
  }

  @Override
  public boolean isTable() {
    return true;
  }

  @Override
  public List<String> header() {
    List<String> names = new ArrayList<>(List.of("label", "probability"));
    for (int place = 1; place <= reasons; place++) {
      names.addAll(List.of("column_" + place, "effect_" + place));
    }
    for (int place = 1; words && place <= reasons; place++) {
      names.add("word_" + place);
    }
    return names;
  }

  @Override
  public String[] lines(Scorer batch) {
    Map<String, String> cells = new HashMap<>(Map.of("", ""));
    return Stream.of(explainer.explain(batch, reasons))
        .map(row -> line(row, text -> cells.computeIfAbsent(text, Csv::cell)))
        .toArray(String[]::new);
  }

  private String line(Explanation row, UnaryOperator<String> cell) {
    StringBuilder line =
        new StringBuilder(cell.apply(row.label())).append(',').append(row.probability());
    for (Explanation.Reason reason : row.reasons()) {
      line.append(',').append(cell.apply(reason.column())).append(',').append(reason.effect());
    }
    int lacking = reasons - row.reasons().size();
    line.append(",,".repeat(lacking));
    if (words) {
      row.reasons().forEach(reason -> line.append(',').append(cell.apply(reason.word())));
      line.append(",".repeat(lacking));
    }
    return line.toString();
  }
}
