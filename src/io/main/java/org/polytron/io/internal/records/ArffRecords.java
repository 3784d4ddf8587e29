package org.polytron.io.internal.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.source.Input;

/** Weka's ARFF, with dense or sparse rows. */
public final class ArffRecords implements Records {
  /**
   * What reading an attribute's values takes.
   *
   * @param absent what a sparse row means by leaving it out: 0, or the first nominal value
   */
  private record Attribute(Records.Type type, String absent, @Nullable DateTimeFormatter date) {}

  private final Lines lines;
  private final ArffValues values = new ArffValues();
  private final List<Field> fields = new ArrayList<>();
  private final List<Attribute> attributes = new ArrayList<>();
  private long headerLines;

  /** Reads the header. */
  public ArffRecords(Input input) throws IOException {
    this.lines = new Lines(input);
    try {
      while (lines.next()) {
        if (declaresData()) {
          headerLines++;
          return;
        }
        headerLines++;
      }
    } catch (InvalidDataException e) {
      throw e instanceof MalformedFileException
          ? e
          : input.fault(headerLines + 1, String.valueOf(e.getMessage()));
    }
    throw input.fault(0, "the ARFF header has no line @data");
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

  private boolean declaresData() {
    values.begin(lines);
    String keyword = values.word().toLowerCase(Locale.ROOT);
    if (keyword.equals("@attribute")) {
      declare(values.word());
    } else if (keyword.equals("@data") && fields.isEmpty()) {
      throw new InvalidDataException("no attribute is declared before the data");
    } else if (!List.of("", "@relation", "@data", "@inputs", "@outputs").contains(keyword)) {
      throw new InvalidDataException("expected @attribute or @data, found " + Text.quote(keyword));
    }
    return keyword.equals("@data");
  }

  private void declare(String name) {
    Attribute attribute;
    if (values.skip('{')) {
      values.scan();
      attribute = new Attribute(Type.NOMINAL, values.text(), null);
    } else {
      String type = values.word();
      attribute =
          switch (type.toLowerCase(Locale.ROOT)) {
            case "numeric", "real", "integer" -> new Attribute(Type.NUMBER, "0", null);
            case "string" -> new Attribute(Type.STRING, "", null);
            case "date" -> new Attribute(Type.EVIDENT, "", format(values.word()));
            default ->
                throw new InvalidDataException(
                    "the attribute "
                        + Text.quote(name)
                        + " has the type "
                        + Text.quote(type)
                        + ", and not numeric, string, date or a list in braces");
          };
    }
    fields.add(new Field(name, attribute.type));
    attributes.add(attribute);
  }

  private static @Nullable DateTimeFormatter format(String pattern) {
    try {
      return pattern.isEmpty() ? null : DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    } catch (IllegalArgumentException e) {
      throw new InvalidDataException("the date format " + Text.quote(pattern) + " is not valid", e);
    }
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public long firstLine() {
    return headerLines + 1;
  }

  @Override
  public void rewind() throws IOException {
    lines.rewind();
    for (long line = 0; line < headerLines; line++) {
      lines.next();
    }
  }

  @Override
  public boolean next(RecordWriter out) throws IOException {
    // In a table of one column, an empty line would be a row.
    do {
      if (!lines.next()) {
        return false;
      }
      values.begin(lines);
    } while (values.hasEnded() && fields.size() == 1);
    if (values.skip('{')) {
      writeSparse(out);
    } else if (!values.hasEnded()) {
      writeDense(out);
    }
    if (!values.hasEnded()) {
      throw new InvalidDataException(
          values.rest().matches(",?\\s*\\{.*")
              ? "the row has a weight in braces; make it an attribute, and name that with --weight"
              : "expected a comma or the end of the row, found " + Text.quote(values.rest()));
    }
    return true;
  }

  private void writeDense(RecordWriter out) {
    int column = 0;
    do {
      values.scan();
      write(column++, out);
    } while (values.skip(','));
  }

  private void writeSparse(RecordWriter out) {
    int column = 0;
    while (!values.skip('}')) {
      int index = values.index();
      if (index < column || index >= fields.size()) {
        throw new InvalidDataException(
            index < 0
                ? "expected an index or a closing brace, found " + Text.quote(values.rest())
                : "expected an index from "
                    + column
                    + " to "
                    + (fields.size() - 1)
                    + ", found "
                    + index);
      }
      writeAbsent(column, index, out);
      values.scan();
      write(index, out);
      column = index + 1;
      values.skip(',');
    }
    writeAbsent(column, fields.size(), out);
  }

  private void writeAbsent(int from, int to, RecordWriter out) {
    for (int column = from; column < to; column++) {
      Attribute attribute = attributes.get(column);
      if (attribute.type == Type.NUMBER) {
        out.plain(attribute.absent);
      } else {
        out.text(attribute.absent);
      }
    }
  }

  private void write(int column, RecordWriter out) {
    DateTimeFormatter date = column < attributes.size() ? attributes.get(column).date : null;
    if (values.isMissing()) {
      out.missing();
    } else if (date != null) {
      out.plain(moment(date, values.text()));
    } else {
      values.writeTo(out);
    }
  }

  private static String moment(DateTimeFormatter format, String cell) {
    try {
      TemporalAccessor fields = format.parse(cell);
      LocalDate day = fields.query(TemporalQueries.localDate());
      LocalTime time = fields.query(TemporalQueries.localTime());
      return day == null
          ? (time == null ? cell.replaceAll("[\",]|\\P{Print}", " ") : time.toString())
          : time == null ? day.toString() : day + "T" + time;
    } catch (DateTimeException e) {
      throw new InvalidDataException(Text.quote(cell) + " is no date in its attribute's format", e);
    }
  }
}
