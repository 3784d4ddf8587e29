package org.polytron.cli.summary;

import java.util.List;
import org.polytron.internal.predict.Scorer;

/** What a command prints for each row of some data. Many threads may format batches at once. */
public interface RowFormat {
  /** The names of its cells. */
  List<String> header();

  /** Whether its lines are CSV below a header, and not bare labels. */
  boolean isTable();

  /** The line of each of a batch's rows, without its end. */
  String[] lines(Scorer batch);

  /** The line that stands for a bad row. */
  default String gap() {
    return ",".repeat(header().size() - 1);
  }

  /** What {@link #lines} asks its batch for. */
  default Scorer.Wanted wanted() {
    return Scorer.Wanted.SCORES;
  }
}
