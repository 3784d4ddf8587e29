package org.polytron.io;

import org.polytron.data.DatasetBuilder;

/** A parser whose records become the rows of a data set. */
abstract class RowParser extends RecordParser {
  /** Where this parser's rows go: a fork of the target, once the target has its first rows. */
  final DatasetBuilder rows;

  private final DatasetBuilder target;
  private final boolean forked;

  RowParser(DatasetBuilder target) {
    this.target = target;
    this.forked = target.canFork();
    this.rows = forked ? target.fork() : target;
  }

  @Override
  final void finish() {
    rows.flush();
  }

  @Override
  void commit() {
    if (forked) {
      target.append(rows);
    }
  }
}
