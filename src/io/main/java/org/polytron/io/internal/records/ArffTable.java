package org.polytron.io.internal.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.text.Decimals;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.columns.Field;
import org.polytron.io.internal.source.FileDecimals;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Pass;
import org.polytron.io.internal.table.TextTable;

/** Weka's ARFF, with dense or sparse rows. */
public final class ArffTable extends TextTable {
  private final List<ArffAttribute> attributes;
  private final Heading heading;

  private ArffTable(Input input, int start, int lines, List<ArffAttribute> attributes) {
    super(input, input.head(), start, lines);
    this.attributes = attributes;
    this.heading =
        Heading.of(
            input.source.name(),
            attributes.stream().map(attribute -> attribute.field).toList(),
            true);
  }

  /** Whether the first line that is no comment starts an ARFF header. */
  public static boolean begins(byte[] head) {
    for (int at = 0; at < head.length; at = Text.nextLine(head, at, head.length)) {
      int first = Text.skipBlanks(head, at);
      if (head[first] != '%' && !Text.isLineEnd(head[first])) {
        return new String(head, first, Math.min(9, head.length - first), ISO_8859_1)
            .equalsIgnoreCase("@relation");
      }
    }
    return false;
  }

  /** Reads the header. */
  public static ArffTable open(Input input) throws IOException {
    List<ArffAttribute> attributes = new ArrayList<>();
    ArffValues values = new ArffValues();
    int at = 0;
    int lines = 0;
    do {
      byte[] head = input.head();
      // A last CR may be half a line's end.
      int end =
          input.headIsAll()
              ? head.length
              : Text.lastLineEnd(
                  head,
                  0,
                  head.length - (head.length > 1 && head[head.length - 2] == '\r' ? 2 : 1));
      while (at < end) {
        values.begin(head, at, true);
        at = Text.nextLine(head, at, head.length);
        lines++;
        try {
          if (declaresData(values, attributes)) {
            return new ArffTable(input, at, lines, attributes);
          }
        } catch (InvalidDataException e) {
          throw e instanceof MalformedFileException
              ? e
              : input.fault(lines, String.valueOf(e.getMessage()));
        }
      }
    } while (input.growHead());
    throw input.fault(
        0,
        "the ARFF header has no line @data"
            + (input.headIsAll() ? "" : " within the limit of 16 MB"));
  }

  private static boolean declaresData(ArffValues values, List<ArffAttribute> attributes) {
    String keyword = values.word().toLowerCase(Locale.ROOT);
    if (keyword.equals("@attribute")) {
      attributes.add(new ArffAttribute(values));
    } else if (keyword.equals("@data") && attributes.isEmpty()) {
      throw new InvalidDataException("no attribute is declared before the data");
    } else if (!List.of("", "@relation", "@data", "@inputs", "@outputs").contains(keyword)) {
      throw new InvalidDataException("expected @attribute or @data, found " + Text.quote(keyword));
    }
    return keyword.equals("@data");
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  protected Parser parser(Pass pass) {
    return new Rows(pass);
  }

  private final class Rows extends Parser {
    private final ArffValues values = new ArffValues();
    private final Decimals decimals = new FileDecimals('.');

    Rows(Pass pass) {
      super(pass);
    }

    @Override
    public int parseRecord(Input.Chunk text, int at) {
      int next = Text.nextLine(text.bytes, at, text.length);
      values.begin(text.bytes, at, places.length > 1);
      if (!values.hasEnded()) {
        int row = chunk.addEmptyRow(line);
        try {
          parseRow(row);
        } catch (InvalidDataException e) {
          chunk.fail(row, String.valueOf(e.getMessage()));
        }
      }
      line++;
      return next;
    }

    private void parseRow(int row) {
      int count = values.skip('{') ? parseSparse(row) : parseDense(row);
      if (values.skip('{')) {
        throw new InvalidDataException(
            "the row has a weight in braces; make it an attribute, and name that with --weight");
      } else if (!values.hasEnded()) {
        throw new InvalidDataException(
            "expected a comma or the end of the row, found " + Text.quote(values.rest()));
      } else if (count != places.length) {
        throw new InvalidDataException(
            "expected " + Text.count(places.length, "cell") + ", found " + count);
      }
    }

    /** Returns the number of cells, less any empty ones past the last attribute. */
    private int parseDense(int row) {
      int count = 0;
      do {
        values.scan();
        if (count < places.length) {
          put(row, count++);
        } else if (!values.isMissing()) {
          count++;
        }
      } while (values.skipSeparator());
      return count;
    }

    private int parseSparse(int row) {
      int column = 0;
      while (!values.skip('}')) {
        int index = values.index();
        if (index < column || index >= places.length) {
          throw new InvalidDataException(
              index < 0
                  ? "expected an index or a closing brace, found " + Text.quote(values.rest())
                  : "expected an index from "
                      + column
                      + " to "
                      + (places.length - 1)
                      + ", found "
                      + index);
        }
        putAbsent(row, column, index);
        values.scan();
        put(row, index);
        column = index + 1;
        values.skip(',');
      }
      putAbsent(row, column, places.length);
      values.skip(',');
      return places.length;
    }

    private void putAbsent(int row, int from, int to) {
      for (int column = from; column < to; column++) {
        if (places[column] >= 0) {
          chunk.put(row, places[column], attributes.get(column).absent);
        }
      }
    }

    private void put(int row, int column) {
      if (places[column] < 0 || values.isMissing()) {
        return;
      }
      ArffAttribute attribute = attributes.get(column);
      double number =
          attribute.field.type() == Field.Type.NUMBER ? values.number(decimals) : Double.NaN;
      if (Double.isNaN(number)) {
        chunk.put(row, places[column], attribute.cell(values.text()));
      } else {
        chunk.put(row, places[column], number);
      }
    }
  }
}
