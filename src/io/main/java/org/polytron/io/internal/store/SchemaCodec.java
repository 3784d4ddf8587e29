package org.polytron.io.internal.store;

import static org.polytron.io.internal.store.BinaryReader.require;

import java.io.IOException;
import java.time.Year;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.table.Names;

/** A schema in a model file. */
final class SchemaCodec {
  private static final int NO_YEAR = Integer.MIN_VALUE;

  private SchemaCodec() {}

  static void write(BinaryWriter out, Schema schema) throws IOException {
    if (schema instanceof Schema.Table table) {
      out.putString("table");
      out.putInt(table.columns().size());
      for (Schema.Column column : table.columns()) {
        out.putString(column.name());
        out.putStrings(column.categories());
        out.putStrings(column.missing());
      }
      String label = table.label();
      out.putBoolean(label != null);
      if (label != null) {
        out.putString(label);
      }
      out.putStrings(table.header());
      write(out, table.layout());
    } else if (schema instanceof Schema.Image image) {
      out.putString("image");
      out.putInt(image.height());
      out.putInt(image.width());
    } else if (schema instanceof Schema.Indexed indexed) {
      out.putString("indexed");
      out.putInt(indexed.features());
      out.putInt(indexed.base());
    } else {
      out.putString("plain");
      out.putInt(schema.features());
    }
  }

  /** A section for each column that has a content. */
  static void writeContents(BinaryWriter file, Schema schema) throws IOException {
    List<Schema.Column> columns =
        schema instanceof Schema.Table table ? table.columns() : List.of();
    for (int c = 0; c < columns.size(); c++) {
      int place = c;
      Schema.Content content = columns.get(c).content();
      if (content != null) {
        file.putSection(
            "Content",
            out -> {
              out.putInt(place);
              write(out, content);
            });
      }
    }
  }

  private static void write(BinaryWriter out, Schema.Content content) throws IOException {
    switch (content) {
      case Schema.Words words -> {
        out.putString("words");
        out.putStrings(words.parts());
        out.putFloats(words.weights());
      }
      case Schema.Dates dates -> {
        out.putString("moments");
        out.putBoolean(dates.days());
        out.putBoolean(dates.times());
        write(out, dates.dayFirst());
        out.putInt(Objects.requireNonNullElse(dates.firstYear(), NO_YEAR));
        out.putBoolean(dates.utc());
      }
      case Schema.Numbers numbers -> {
        out.putString("numbers");
        out.putInt(numbers.features());
      }
      case Schema.Durations _ -> out.putString("durations");
      case Schema.Amounts amounts -> {
        out.putString("amounts");
        out.putStrings(amounts.units());
      }
      case Schema.Tags tags -> {
        out.putString("tags");
        out.putStrings(tags.parts());
      }
    }
  }

  private static void write(BinaryWriter out, @Nullable Boolean flag) throws IOException {
    out.putBoolean(flag != null);
    if (flag != null) {
      out.putBoolean(flag);
    }
  }

  private static @Nullable Boolean readFlag(BinaryReader in) throws IOException {
    return in.getBoolean() ? Boolean.valueOf(in.getBoolean()) : null;
  }

  private static @Nullable Integer readYear(BinaryReader in) throws IOException {
    int year = in.getInt();
    require(
        year == NO_YEAR || Math.abs(year) < Year.MAX_VALUE - 100, "a century starts in no year");
    return year == NO_YEAR ? null : Integer.valueOf(year);
  }

  /** A table in which one more column has its content. */
  static Schema readContent(BinaryReader in, Schema schema) throws IOException {
    int place = in.getInt();
    if (!(schema instanceof Schema.Table table && place >= 0 && place < table.columns().size())) {
      throw new IllegalArgumentException(
          "the content is not valid: it describes a column that is absent");
    }
    String kind = in.getString();
    Schema.Content content =
        switch (kind) {
          case "words" -> new Schema.Words(in.getStrings(), in.getFloats());
          // Version 2 had one century for all, and fixed the quotes of a table with types.
          case "dates" ->
              new Schema.Dates(
                  in.getBoolean(),
                  in.getBoolean(),
                  readFlag(in),
                  1969,
                  Boolean.TRUE.equals(table.layout().quotes()));
          case "moments" ->
              new Schema.Dates(
                  in.getBoolean(), in.getBoolean(), readFlag(in), readYear(in), in.getBoolean());
          case "durations" -> new Schema.Durations();
          case "amounts" -> new Schema.Amounts(in.getStrings());
          case "tags" -> new Schema.Tags(in.getStrings());
          case "numbers" -> new Schema.Numbers(in.getCount(Float.BYTES));
          default ->
              throw new IllegalArgumentException(
                  "a column of " + Text.quote(kind) + " needs a newer Polytron");
        };
    List<Schema.Column> columns = new ArrayList<>(table.columns());
    Schema.Column bare = columns.get(place);
    columns.set(place, new Schema.Column(bare.name(), bare.categories(), bare.missing(), content));
    return new Schema.Table(columns, table.label(), table.header(), table.layout());
  }

  private static void write(BinaryWriter out, Schema.Layout layout) throws IOException {
    out.putString(String.valueOf(layout.delimiter()));
    out.putBoolean(layout.header());
    write(out, layout.quotes());
    out.putString(layout.decimal() == null ? "" : layout.decimal().toString());
    out.putStrings(layout.missing());
    out.putStrings(layout.labelMarks());
  }

  private static Schema.Table readTable(BinaryReader in, int version) throws IOException {
    List<Schema.Column> columns = new ArrayList<>();
    for (int left = in.getCount(2 * Integer.BYTES); left > 0; left--) {
      columns.add(
          new Schema.Column(
              in.getString(), in.getStrings(), version == 1 ? List.of() : in.getStrings(), null));
    }
    String label = in.getBoolean() ? in.getString() : null;
    List<String> header = in.getStrings();
    return new Schema.Table(
        columns, label, header, version == 1 ? firstLayout(header) : readLayout(in));
  }

  private static Schema.Layout readLayout(BinaryReader in) throws IOException {
    String delimiter = in.getString();
    require(
        delimiter.length() == 1 && Text.isDelimiter(delimiter.charAt(0)), "the delimiter is none");
    boolean header = in.getBoolean();
    Boolean quotes = readFlag(in);
    String mark = in.getString();
    require(List.of("", ".", ",").contains(mark), "the decimal mark is none");
    Character decimal = mark.isEmpty() ? null : Character.valueOf(mark.charAt(0));
    return new Schema.Layout(
        delimiter.charAt(0), header, quotes, decimal, in.getStrings(), in.getStrings());
  }

  /** Version 1 stores no layout. Its names show whether it had a header, and it had these marks. */
  private static Schema.Layout firstLayout(List<String> names) {
    boolean header = false;
    for (int j = 0; j < names.size(); j++) {
      header |= !names.get(j).equals(Names.unnamed(j));
    }
    return new Schema.Layout(
        ',', header, null, null, List.of("?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"), List.of());
  }

  static Schema read(BinaryReader in, int version) throws IOException {
    String kind = in.getString();
    switch (kind) {
      case "table" -> {
        return readTable(in, version);
      }
      case "image" -> {
        Schema.Image image = new Schema.Image(in.getInt(), in.getInt());
        require(image.height() > 0 && image.width() > 0, "an image has no pixels");
        Limits.checkFeatures((long) image.height() * image.width());
        return image;
      }
      case "indexed" -> {
        Schema.Indexed indexed = new Schema.Indexed(in.getInt(), in.getInt());
        require(indexed.base() == 0 || indexed.base() == 1, "indices count from neither 0 nor 1");
        return indexed;
      }
      case "plain" -> {
        return new Schema.Plain(in.getInt());
      }
      default -> throw new IllegalArgumentException("unknown schema " + Text.quote(kind));
    }
  }
}
