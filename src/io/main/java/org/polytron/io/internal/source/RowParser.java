package org.polytron.io.internal.source;

import java.util.ArrayList;
import java.util.List;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.ReadOptions;

/** A parser whose records become the rows of a data set. */
public abstract class RowParser extends RecordParser {
  /** A record that gave no row, with its number and its line within the chunk. */
  private record Bad(long record, int line, String reason) {}

  /** Where this parser's rows go: a fork of the target. */
  protected final RowsBuilder rows;

  private final FormatReader reader;
  private final RowsBuilder target;
  private final List<Bad> bad = new ArrayList<>();

  protected RowParser(FormatReader reader, RowsBuilder target) {
    this.reader = reader;
    this.target = target;
    this.rows = target.fork();
  }

  /** The records of this chunk so far, sound or bad. */
  protected final long records() {
    return rows.rows() + bad.size();
  }

  /** Throws the fault of the record at hand, unless bad records are to be skipped. */
  protected final void reject(InvalidDataException fault) {
    if (reader.options.skipped() == null || reader.options.schema() == null) {
      throw fault;
    }
    bad.add(new Bad(records(), line + 1, String.valueOf(fault.getMessage())));
  }

  @Override
  protected void finish() {
    rows.flush();
  }

  @Override
  protected void commit(long linesBefore) {
    ReadOptions.Skipped listener = reader.options.skipped();
    for (int b = 0; listener != null && b < bad.size(); b++) {
      Bad next = bad.get(b);
      listener.skipped(
          reader.records + next.record(),
          reader.input.faultInRecord(linesBefore + next.line(), next.reason()));
    }
    reader.records += records();
    bad.clear();
    target.append(rows);
  }
}
