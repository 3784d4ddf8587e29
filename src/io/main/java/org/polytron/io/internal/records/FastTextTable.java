package org.polytron.io.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.columns.Field;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Pass;
import org.polytron.io.internal.table.TextTable;

/** fastText's format: a text a line, with its label in a word that starts with __label__. */
public final class FastTextTable extends TextTable {
  private static final String MARK = "__label__";

  private final Heading heading;

  public FastTextTable(Input input, ReadOptions options) {
    super(input, input.head(), 0, 0);
    Schema.Table model = soleText(options);
    List<Field> fields =
        List.of(
            new Field(
                model == null || model.label() == null ? "label" : model.label(),
                Field.Type.EVIDENT),
            new Field(model == null ? "text" : model.columns().get(0).name(), Field.Type.TEXT));
    this.heading = Heading.of(input.source.name(), fields, true);
  }

  /** Whether a file starts with such a label, or is bare lines for a model of one text column. */
  public static boolean suits(byte[] head, ReadOptions options) {
    String first =
        new String(head, 0, Math.min(head.length, 1 << 16), UTF_8)
            .strip()
            .lines()
            .findFirst()
            .orElse("");
    Schema.Table model = soleText(options);
    if (options.delimiter() != null || Boolean.TRUE.equals(options.header())) {
      return false;
    } else if (first.startsWith(MARK)
        || first.contains(" " + MARK)
        || first.contains("\t" + MARK)) {
      return true;
    }
    return model != null
        && !options.labelsRequired()
        && model.layout().header()
        && Stream.of(first.split("[,;|\t\"]", -1))
            .noneMatch(cell -> cell.strip().equalsIgnoreCase(model.columns().get(0).name()));
  }

  private static Schema.@Nullable Table soleText(ReadOptions options) {
    return options.schema() instanceof Schema.Table table
            && table.columns().size() == 1
            && table.columns().get(0).content() instanceof Schema.Words
        ? table
        : null;
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  protected Parser parser(Pass pass) {
    return new Texts(pass);
  }

  private static final class Texts extends Parser {
    private final boolean keepsBlankLines;

    Texts(Pass pass) {
      super(pass);
      this.keepsBlankLines = pass.rows() == Pass.Rows.ALL;
    }

    @Override
    public int parseRecord(Input.Chunk text, int from) {
      int next = Text.nextLine(text.bytes, from, text.length);
      if (keepsBlankLines || !Text.isLineEnd(text.bytes[Text.skipBlanks(text.bytes, from)])) {
        int row = chunk.addEmptyRow(line);
        try {
          put(row, Text.tidy(Text.decode(text.bytes, from, next)));
        } catch (InvalidDataException e) {
          chunk.fail(row, String.valueOf(e.getMessage()));
        }
      }
      line++;
      return next;
    }

    private void put(int row, String whole) {
      int start = labelAt(whole, 0);
      int end = start;
      while (start >= 0 && end < whole.length() && !parts(whole.charAt(end))) {
        end++;
      }
      if (start >= 0 && labelAt(whole, end) >= 0) {
        throw new InvalidDataException("the line has several labels, and a row has one class");
      }
      if (start >= 0 && places[0] >= 0) {
        chunk.put(row, places[0], whole.substring(start + MARK.length(), end));
      }
      if (places[1] >= 0) {
        chunk.put(
            row,
            places[1],
            start < 0 ? whole : Text.tidy(whole.substring(0, start) + whole.substring(end)));
      }
    }

    /** The next word that starts with the mark, or -1. */
    private static int labelAt(String text, int from) {
      int at = text.indexOf(MARK, from);
      while (at > 0 && !parts(text.charAt(at - 1))) {
        at = text.indexOf(MARK, at + 1);
      }
      return at;
    }

    /** Text from a web page often has a no-break space in place of a space. */
    private static boolean parts(char c) {
      return Text.isBlank(c) || c == '\u00a0';
    }
  }
}
