package org.polytron.io.internal.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.source.Input;

/** Reads the start of a {@code .npy} file. */
public final class NumpyHeader {
  /** A file's first bytes, before its version. */
  public static final String MAGIC = "\u0093NUMPY";

  private NumpyHeader() {}

  public static boolean begins(byte[] head) {
    return Text.startsWith(head, 0, MAGIC);
  }

  static ArrayHeader.Opened open(Input input) throws IOException {
    ByteBuffer head = ByteBuffer.wrap(input.head()).order(ByteOrder.LITTLE_ENDIAN);
    boolean first = head.limit() >= 12 && head.get(6) == 1;
    int start = first ? 10 : 12;
    int length = head.limit() < 12 ? -1 : first ? head.getChar(8) : head.getInt(8);
    if (length < 0 || length > head.limit() - start) {
      throw new InvalidDataException("the NumPy header is cut short");
    }
    String fields = new String(head.array(), start, length, ISO_8859_1);
    ArrayHeader header =
        header(
            field(fields, "descr", "'([^']*)'|(?=\\[)"),
            field(fields, "shape", "\\(([\\d, L]*)\\)"));
    if (field(fields, "fortran_order", "(True|False)").equals("False") || header.width() == 1) {
      input.skip(start + length);
      return new ArrayHeader.Opened(header, input);
    } else if (header.dimensions().length > 2) {
      throw new InvalidDataException(
          "the array has over two dimensions in Fortran order; save np.ascontiguousarray of it");
    }
    InputStream rows = new TransposedRows(input.channel(), start + length, header);
    return new ArrayHeader.Opened(header, new Input(input.source, _ -> rows));
  }

  private static String field(String fields, String name, String value) {
    Matcher match = Pattern.compile("'" + name + "':\\s*(?:" + value + ")").matcher(fields);
    if (!match.find()) {
      throw new InvalidDataException("the NumPy header is damaged: it has no valid '" + name + "'");
    }
    return Objects.requireNonNullElse(match.group(1), "of named fields");
  }

  private static ArrayHeader header(String type, String shape) {
    if (!type.matches("[<>|=](f[248]|[iu][1248]|b1|[US][1-9]\\d{0,5})")) {
      throw new InvalidDataException(
          type.equals("|O")
              ? "the array holds pickled Python objects, which are never loaded; save it with astype(str) or astype(float)"
              : "expected an array of real numbers or of text, found the type " + Text.quote(type));
    }
    int[] dimensions =
        Stream.of(shape.split("\\D+", -1))
            .filter(size -> !size.isEmpty())
            .mapToInt(
                size -> size.length() > 10 ? -1 : (int) Math.min(Long.parseLong(size), 0xffffffffL))
            .toArray();
    if (dimensions.length == 0) {
      throw new InvalidDataException("the array is one value, and has no rows");
    }
    char kind = type.charAt(1);
    return new ArrayHeader(
        kind,
        Integer.parseInt(type.substring(2)) * (kind == 'U' ? Integer.BYTES : 1),
        type.charAt(0) == '>' ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
        dimensions);
  }
}
