package org.polytron.io.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;

/** fastText's format: a text a line, with its label in a word that starts with __label__. */
public final class TextLines implements Records {
  private static final String MARK = "__label__";

  private final Lines lines;
  private final List<Field> fields;

  public TextLines(Input input, ReadOptions options) {
    this.lines = new Lines(input);
    Schema.Table model = soleText(options);
    this.fields =
        List.of(
            new Field(
                model == null || model.label() == null ? "label" : model.label(), Type.NOMINAL),
            new Field(model == null ? "text" : model.columns().get(0).name(), Type.TEXT));
  }

  /** Whether a file starts with such a label, or is bare lines for a model of one text column. */
  public static boolean suit(byte[] head, ReadOptions options) {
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
  public List<Field> fields() {
    return fields;
  }

  @Override
  public long firstLine() {
    return 1;
  }

  @Override
  public void rewind() throws IOException {
    lines.rewind();
  }

  /** Text from a web page often has this in place of a space. */
  private boolean isNoBreakSpace(byte[] bytes, int at) {
    return at >= lines.from && bytes[at] == (byte) 0xc2 && bytes[at + 1] == (byte) 0xa0;
  }

  @Override
  public boolean next(RecordWriter out) throws IOException {
    if (!lines.next()) {
      return false;
    }
    byte[] bytes = lines.bytes;
    int labels = 0;
    for (int at = lines.from; at < lines.to; at++) {
      if (bytes[at] == '_'
          && (at == lines.from || Text.isBlank(bytes[at - 1]) || isNoBreakSpace(bytes, at - 2))
          && Text.startsWith(bytes, at, MARK)) {
        if (++labels > 1) {
          throw new InvalidDataException("the line has several labels, and a row has one class");
        }
        int end = at;
        while (end < lines.to && !Text.isBlank(bytes[end]) && !isNoBreakSpace(bytes, end)) {
          end++;
        }
        out.text(bytes, at + MARK.length(), end);
        Arrays.fill(bytes, at, end, (byte) ' ');
      }
    }
    if (labels == 0) {
      out.missing();
    }
    out.text(bytes, Text.skipBlanks(bytes, lines.from), lines.to);
    return true;
  }
}
