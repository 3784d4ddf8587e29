package org.polytron.io.internal.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.Notation;
import org.polytron.io.internal.source.Places;

/** Sums up the columns of one pass, through a sink for each thread. */
public final class Surveyor {
  private final List<String> marks;
  private final Look[] looks;

  /** The columns whose every cell counts. */
  private final int[] scanned;

  private final boolean strict;
  private final @Nullable ColumnSummary[] whole;
  private final List<Sink> sinks = new ArrayList<>();

  /** A surveyor that refuses a record that is not sound if it is strict, and else overlooks it. */
  public Surveyor(List<String> marks, Look[] looks, boolean strict) {
    this.marks = marks;
    this.looks = looks;
    this.strict = strict;
    this.whole = new ColumnSummary[looks.length];
    int[] columns = new int[looks.length];
    int count = 0;
    for (int j = 0; j < looks.length; j++) {
      if (looks[j].covers(Look.NUMBERS)) {
        columns[count++] = j;
        summary(whole, j);
      }
    }
    this.scanned = Arrays.copyOf(columns, count);
  }

  static Survey glance(TableSource source, List<String> marks) throws IOException {
    Look[] looks = new Look[source.heading().width()];
    Arrays.fill(looks, Look.SPELLINGS);
    Surveyor surveyor = new Surveyor(marks, looks, false);
    source.read(
        Pass.of(
            Pass.Rows.FIRST,
            source.heading().names(),
            looks,
            Notation.UNKNOWN,
            1,
            surveyor::sink,
            null));
    surveyor.end();
    return new Survey(source.heading(), marks, j -> surveyor.summary(surveyor.whole, j));
  }

  public synchronized ChunkSink sink() {
    sinks.add(new Sink());
    return sinks.getLast();
  }

  /** The glance at the table, with what the finished pass adds. */
  public Survey survey(Survey glance) {
    end();
    return new Survey(glance, looks, whole);
  }

  private void end() {
    for (Sink sink : sinks) {
      merge(sink.ofNumbers);
    }
  }

  private void merge(@Nullable ColumnSummary[] parts) {
    for (int j = 0; j < parts.length; j++) {
      ColumnSummary part = parts[j];
      if (part != null) {
        summary(whole, j).add(part);
        parts[j] = null;
      }
    }
  }

  private ColumnSummary summary(@Nullable ColumnSummary[] summaries, int column) {
    ColumnSummary summary = summaries[column];
    if (summary == null) {
      summary = new ColumnSummary(marks, looks[column] == Look.SPELLINGS);
      summaries[column] = summary;
    }
    return summary;
  }

  private final class Sink implements ChunkSink {
    /** Numbers may be added in any order, and so wait for the end of the pass. */
    private final @Nullable ColumnSummary[] ofNumbers = new ColumnSummary[looks.length];

    private final @Nullable ColumnSummary[] ofPart = new ColumnSummary[looks.length];
    private Entries entries = new Entries();
    private @Nullable String fault;
    private int faultyLine;

    @Override
    public void accept(Chunk chunk) {
      entries = chunk.entries;
      for (int row = 0; strict && fault == null && row < chunk.rows; row++) {
        fault = chunk.fault(row);
        faultyLine = chunk.lines[row];
      }
      for (int column : scanned) {
        scan(chunk, column, summary(ofNumbers, column));
      }
    }

    private void scan(Chunk chunk, int column, ColumnSummary summary) {
      boolean gaps = false;
      for (int row = 0; row < chunk.rows; row++) {
        long cell = chunk.cells[row * chunk.width + column];
        if (Chunk.isNumber(cell)) {
          summary.add(Double.longBitsToDouble(cell), 1);
        }
        gaps |= cell == Chunk.MISSING;
      }
      if (gaps) {
        summary.add("", false, 1);
      }
    }

    @Override
    public void finish() {
      for (int entry = 0; entry < entries.size(); entry++) {
        int column = entries.column(entry);
        if (looks[column].covers(Look.WORDS)) {
          summary(ofPart, column)
              .add(entries.value(entry), entries.isQuoted(entry), entries.count(entry));
        }
      }
      entries = new Entries();
    }

    @Override
    public void commit(Places places) {
      if (fault != null) {
        throw places.fault(faultyLine, fault);
      }
      merge(ofPart);
    }
  }
}
