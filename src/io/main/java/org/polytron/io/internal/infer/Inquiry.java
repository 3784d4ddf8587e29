package org.polytron.io.internal.infer;

import java.util.Arrays;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Look;
import org.polytron.io.internal.table.Survey;

/**
 * The questions that one inference puts to a survey. They are answered from what it has, and show
 * how closely a pass must look for the answers to be final.
 */
public final class Inquiry {
  final Survey survey;
  final Heading heading;
  private final Look[] needs;

  public Inquiry(Survey survey) {
    this.survey = survey;
    this.heading = survey.heading;
    this.needs = new Look[heading.width()];
    Arrays.setAll(needs, survey::look);
  }

  /** The looks that the survey took, or the closer ones that have been asked for. */
  public Look[] needs() {
    return needs.clone();
  }

  /** Whether every answer so far holds for the whole table. */
  public boolean isFinal() {
    for (int j = 0; j < needs.length; j++) {
      if (needs[j] != survey.look(j)) {
        return false;
      }
    }
    return survey.isWhole();
  }

  ColumnSummary ask(int column, Look look) {
    needs[column] = needs[column].covers(look) ? needs[column] : look;
    return survey.best(column);
  }
}
