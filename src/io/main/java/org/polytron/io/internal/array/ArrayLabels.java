package org.polytron.io.internal.array;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Lines;
import org.polytron.io.internal.source.RecordFeed;
import org.polytron.io.internal.source.RecordParser;
import org.polytron.io.internal.source.Source;

/**
 * The labels of an array's rows: from the file that an option names, their archive, or a file
 * beside them.
 */
public final class ArrayLabels extends RecordParser implements Input.Framing {
  private final ArrayHeader header;
  private final List<String> labels = new ArrayList<>();

  /** One string for all the rows of a class. */
  private final Map<String, String> known = new HashMap<>();

  private ArrayLabels(ArrayHeader header) {
    this.header = header;
  }

  /** The name that the labels' file has, less any compression's suffix. */
  static String nameFor(Path images) {
    String name = Source.plainName(images).replace("images", "labels");
    for (int dimensions = 2; dimensions <= 4; dimensions++) {
      name = name.replace("idx" + dimensions, "idx1");
    }
    return name;
  }

  /** The files of that name beside the images, in any letter case and with any compression. */
  public static List<Path> beside(Path images) throws IOException {
    String name = nameFor(images);
    List<Path> found = new ArrayList<>();
    if (!name.equals(Source.plainName(images))) {
      try (DirectoryStream<Path> folder =
          Files.newDirectoryStream(images.toAbsolutePath().resolveSibling("."))) {
        for (Path file : folder) {
          if (Source.plainName(file).equals(name)) {
            found.add(images.resolveSibling(file.getFileName()));
          }
        }
      }
    }
    found.sort(null);
    return found;
  }

  /** One label for each of so many rows of an input, or null if there are none to be found. */
  static @Nullable List<String> of(Input rows, int count, ReadOptions options) throws IOException {
    List<Path> files =
        options.labelFile() != null ? List.of(options.labelFile()) : beside(rows.source.path);
    InputStream packed = options.labelFile() == null ? rows.source.labels() : null;
    if (packed != null) {
      return fromArray(new Input(rows.source, _ -> packed), count);
    } else if (files.isEmpty()) {
      return null;
    }
    try (Source source = new Source(files.get(0), ReadOptions.defaults())) {
      Input input = new Input(source);
      boolean array =
          options.labelFile() == null
              || ArrayHeader.isIdx(input.head())
              || NumpyHeader.begins(input.head());
      return array ? fromArray(input, count) : fromLines(input, count, options);
    }
  }

  /** A label a line, below any header. */
  private static List<String> fromLines(Input input, int count, ReadOptions options)
      throws IOException {
    input.beginText(options.encoding());
    List<String> labels = new ArrayList<>();
    Map<String, String> known = new HashMap<>();
    Lines lines = new Lines(input);
    try {
      while (labels.size() <= count + 1L && lines.next()) {
        String label = lines.text();
        boolean quoted = label.length() > 1 && label.startsWith("\"") && label.endsWith("\"");
        labels.add(
            known.computeIfAbsent(
                label,
                text ->
                    quoted ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text));
      }
    } catch (InvalidDataException e) {
      throw input.fault(labels.size() + 1L, String.valueOf(e.getMessage()));
    }
    while (!labels.isEmpty() && labels.getLast().isEmpty()) {
      labels.remove(labels.size() - 1);
    }
    // A first line that is a class too is no header.
    boolean header =
        labels.size() == count + 1L
            && (Boolean.TRUE.equals(options.header()) || labels.lastIndexOf(labels.get(0)) == 0);
    if (labels.contains("")) {
      throw input.fault(labels.indexOf("") + 1L, "expected a label, found an empty line");
    } else if (labels.size() != count && !header) {
      throw input.fault(
          0,
          "expected one label for each of "
              + count
              + " rows, found "
              + (labels.size() > count + 1L ? "more" : labels.size())
              + (labels.size() == count + 1L
                  ? "; if the first line is a header, give --header"
                  : ""));
    }
    return labels.subList(header ? 1 : 0, labels.size());
  }

  private static List<String> fromArray(Input input, int count) throws IOException {
    ArrayHeader.Opened array = ArrayHeader.open(input);
    ArrayLabels parser = new ArrayLabels(array.header());
    if (parser.header.width() != 1 || parser.header.rows() != count) {
      throw input.fault(
          0,
          "expected one label for each of "
              + count
              + " rows, found the dimensions "
              + Arrays.toString(parser.header.dimensions()));
    }
    new RecordFeed(input, parser, 0, () -> parser).run(1, null);
    if (parser.labels.size() < count) {
      throw input.fault(0, parser.header.cutShort());
    }
    return parser.labels;
  }

  @Override
  public int lastRecordEnd(byte[] bytes, int length) {
    return header.lastRowEnd(length);
  }

  @Override
  public int parseRecord(Input.Chunk chunk, int at) {
    header.rowAt(chunk, at);
    ByteBuffer bytes = ByteBuffer.wrap(chunk.bytes).order(header.order());
    String label = header.isText() ? text(bytes, at) : number(bytes, at);
    if (label.isEmpty()) {
      throw new InvalidDataException("label: expected text, found none");
    }
    labels.add(known.computeIfAbsent(label, same -> same));
    line++;
    return at + header.rowBytes();
  }

  /** Zeros pad text to one length. */
  private String text(ByteBuffer bytes, int at) {
    if (header.kind() == 'S') {
      return Text.tidy(Text.decode(bytes.array(), at, at + header.size()));
    }
    StringBuilder text = new StringBuilder();
    for (int from = at;
        from < at + header.size() && bytes.getInt(from) != 0;
        from += Integer.BYTES) {
      if (!Character.isValidCodePoint(bytes.getInt(from))) {
        throw new InvalidDataException("label: the text is not Unicode");
      }
      text.appendCodePoint(bytes.getInt(from));
    }
    return Text.tidy(text.toString());
  }

  private String number(ByteBuffer bytes, int at) {
    if (header.kind() != 'f') {
      long whole = header.whole(bytes, at);
      return header.kind() == 'b' ? Boolean.toString(whole != 0) : Long.toString(whole);
    }
    double label = header.value(bytes, at);
    if (label != (int) label) {
      throw new InvalidDataException("label: expected a whole number, found " + label);
    }
    return Integer.toString((int) label);
  }
}
