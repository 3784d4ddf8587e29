package org.polytron.io.internal.source;

import org.polytron.internal.rows.RowsBuilder;

/** A parser whose records become the rows of a data set. */
public abstract class RowParser extends RecordParser {
  /** Where this parser's rows go: a fork of the target, once the target has its first rows. */
  public final RowsBuilder rows;

  private final RowsBuilder target;
  private final boolean forked;

  public RowParser(RowsBuilder target) {
    this.target = target;
    this.forked = target.canFork();
    this.rows = forked ? target.fork() : target;
  }

  @Override
  protected final void finish() {
    rows.flush();
  }

  @Override
  public void commit() {
    if (forked) {
      target.append(rows);
    }
  }
}
