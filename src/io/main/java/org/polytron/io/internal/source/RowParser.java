package org.polytron.io.internal.source;

import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.RowsBuilder;

/** A parser whose records are rows of features already. */
public abstract class RowParser extends RecordParser {
  /** Where this parser's rows go. */
  protected final RowsBuilder rows;

  private final RowCollector.Fork fork;

  protected RowParser(RowCollector target) {
    this.fork = target.new Fork();
    this.rows = fork.rows;
  }

  /** Gives up the record at hand. */
  protected final void reject(InvalidDataException fault) {
    fork.reject(line, String.valueOf(fault.getMessage()));
  }

  @Override
  public void finish() {
    rows.flush();
  }

  @Override
  public void commit(Places places) {
    fork.commit(places);
  }
}
