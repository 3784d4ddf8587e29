package org.polytron.io.internal.source;

import org.polytron.internal.rows.RowsBuilder;

/** A parser whose records become the rows of a data set. */
public abstract class RowParser extends RecordParser {
  /** Where this parser's rows go: a fork of the target. */
  public final RowsBuilder rows;

  private final RowsBuilder target;

  public RowParser(RowsBuilder target) {
    this.target = target;
    this.rows = target.fork();
  }

  @Override
  protected final void finish() {
    rows.flush();
  }

  @Override
  public void commit() {
    target.append(rows);
  }
}
