package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.rows.Spellings;
import org.polytron.io.TableEncoder;
import org.polytron.io.internal.source.Decimals;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.RecordParser;

/** A pass that counts each feature column's numbers and words, and collects its categories. */
final class CsvSurvey {
  static final int MAX_CATEGORIES = 10_000;

  /** What a column holds, in the whole file or in one chunk. */
  static final class Tally {
    long numbers;
    long words;
    boolean point;
    boolean comma;

    /** The column's values, up to one more than the limit, if they were to be collected. */
    final Spellings categories = new Spellings();
  }

  /** A tally for each feature column. */
  final List<Tally> tallies = new ArrayList<>();

  private final CsvReader reader;
  private final boolean[] collected;

  /** A survey that collects the values of the given feature columns. */
  CsvSurvey(CsvReader reader, boolean[] collected) {
    this.reader = reader;
    this.collected = collected;
    while (tallies.size() < collected.length) {
      tallies.add(new Tally());
    }
  }

  RecordParser parser() {
    return new Parser();
  }

  /** One thread's view of one column. */
  private final class Column {
    final Tally total;
    final @Nullable Set<String> values;
    long numbers;
    long words;
    boolean point;
    boolean comma;

    Column(int slot) {
      total = tallies.get(slot);
      values = collected[slot] ? new LinkedHashSet<>() : null;
    }

    void add(String cell) {
      if (values != null) {
        values.add(TableEncoder.categoryName(cell));
      }
      if (!Notation.isMissingNumber(cell)) {
        int readings = Notation.readings(cell);
        numbers += readings != 0 ? 1 : 0;
        words += readings == 0 ? 1 : 0;
        point |= readings == Notation.WITH_POINT;
        comma |= readings == Notation.WITH_COMMA;
      }
    }

    void commit() {
      total.numbers += numbers;
      total.words += words;
      total.point |= point;
      total.comma |= comma;
      numbers = 0;
      words = 0;
      if (values != null) {
        for (String value : values) {
          if (total.categories.size() <= MAX_CATEGORIES) {
            total.categories.add(value, 1);
          }
        }
        values.clear();
      }
    }
  }

  private final class Parser extends RecordParser {
    private final CsvCells cells = new CsvCells(reader.head.delimiter);
    private final Decimals wholes = new Decimals(Notation.UNKNOWN.mark);
    private final Decimals points = new Decimals('.');
    private final Decimals commas = new Decimals(',');
    private final @Nullable Column[] columns = new Column[reader.head.width];

    Parser() {
      for (int slot = 0; slot < collected.length; slot++) {
        columns[reader.roles.features.get(slot)] = new Column(slot);
      }
    }

    @Override
    public int parseRecord(Input.Chunk chunk, int from) {
      if (cells.beginRecord(chunk.bytes, from, chunk.length)) {
        int j = 0;
        for (; j < columns.length && !cells.endsRecord; j++) {
          cells.scan(chunk.bytes, chunk.length);
          Column column = columns[j];
          if (column != null && isUsualNumber(column, chunk.bytes)) {
            column.numbers++;
          } else if (column != null) {
            column.add(cells.text(chunk.bytes));
          }
        }
        cells.endRecord(chunk.bytes, chunk.length, j, columns.length);
      }
      line += cells.lines;
      return cells.next;
    }

    /** Whether the cell is a number that says nothing new about its column. */
    private boolean isUsualNumber(Column column, byte[] bytes) {
      Decimals decimals = column.point ? points : column.comma ? commas : wholes;
      return column.values == null
          && !Double.isNaN(decimals.parse(bytes, cells.from))
          && decimals.end == cells.to;
    }

    @Override
    public void commit() {
      for (Column column : columns) {
        if (column != null) {
          column.commit();
        }
      }
    }
  }
}
