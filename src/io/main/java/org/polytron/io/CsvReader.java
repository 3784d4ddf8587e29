package org.polytron.io;

import java.util.ArrayList;
import java.util.List;
import org.polytron.data.DatasetBuilder;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;

/** Reads a comma-separated table of numbers with a header, and the label last. */
final class CsvReader extends FormatReader {
  private final List<String> names;

  CsvReader(Input input, ReadOptions options) {
    super(input, options);
    byte[] head = input.head();
    int end = Text.nextLine(head, 0, head.length);
    names = List.of(Text.decode(head, 0, end).strip().split(",", -1));
    input.skip(end);
  }

  @Override
  public int lastRecordEnd(byte[] bytes, int length) {
    return Text.lastLineEnd(bytes, length);
  }

  @Override
  RowParser parser(DatasetBuilder target) {
    Decimals decimals = new Decimals('.');
    double[] row = new double[names.size() - 1];
    return new RowParser(target) {
      @Override
      int parseRecord(Input.Chunk chunk, int from) {
        int at = from;
        for (int j = 0; j < row.length; j++) {
          row[j] = decimals.parse(chunk.bytes, at);
          if (chunk.bytes[decimals.end] != ',') {
            throw new InvalidDataException("expected a number in column " + (j + 1));
          }
          at = decimals.end + 1;
        }
        int end = Text.nextLine(chunk.bytes, at, chunk.length);
        rows.add(row, Text.decode(chunk.bytes, at, end).strip(), 1);
        line++;
        return end;
      }
    };
  }

  @Override
  Schema schema(int features) {
    List<Schema.Column> columns = new ArrayList<>();
    for (String name : names.subList(0, names.size() - 1)) {
      columns.add(new Schema.Column(name, List.of()));
    }
    return new Schema.Table(columns, names.getLast());
  }

  @Override
  void conclude(long rows) {
    if (options.hearsNotes()) {
      note("the label is column " + Text.quote(names.getLast()));
    }
  }
}
