package org.polytron.io.internal.libsvm;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.text.Decimals;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.source.FileDecimals;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Places;
import org.polytron.io.internal.source.RowCollector;
import org.polytron.io.internal.source.RowParser;

/** Parses lines of the form {@code label index:value index:value # comment}. */
final class LibsvmParser extends RowParser {
  /** Stands for any index that an int cannot hold. */
  private static final int HUGE = Integer.MAX_VALUE;

  private final LibsvmReader reader;
  private final Decimals decimals = new FileDecimals('.');
  private final int base;
  private int[] indices = new int[1024];
  private double[] values = new double[1024];
  private int count;
  private boolean ascends;
  private boolean metZero;
  private long unknown;

  LibsvmParser(LibsvmReader reader, RowCollector target) {
    super(target);
    this.reader = reader;
    this.base = reader.base;
  }

  @Override
  public int parseRecord(Input.Chunk chunk, int from) {
    byte[] bytes = chunk.bytes;
    int at = Text.skipBlanks(bytes, Text.skipByteOrderMark(bytes, from));
    if (!endsData(bytes[at]) || (reader.unlabelled && bytes[at] != '#')) {
      try {
        at = parseRow(bytes, at);
      } catch (InvalidDataException e) {
        if (metZero && !reader.knowsBase()) {
          // Every other row may be read one column off.
          throw e;
        }
        reject(e);
      }
    }
    line++;
    return Text.nextLine(bytes, at, chunk.length);
  }

  private int parseRow(byte[] bytes, int from) {
    int at = from;
    String label = null;
    if (!isPair(bytes, at) && !endsData(bytes[at])) {
      at = wordEnd(bytes, at);
      label = Text.tidy(Text.decode(bytes, from, at));
    }
    count = 0;
    ascends = true;
    at = parsePlainPairs(bytes, at);
    while (!endsData(bytes[at])) {
      at = parsePlainPairs(bytes, parseAny(bytes, at));
    }
    addRow(label);
    return at;
  }

  /** The hot loop: takes pairs in order, each after one space, and stops at anything else. */
  private int parsePlainPairs(byte[] bytes, int from) {
    int[] indices = this.indices;
    double[] values = this.values;
    int count = this.count;
    int previous = count == 0 ? -1 : indices[count - 1];
    int next = from;
    while (bytes[next] == ' ' && count < indices.length) {
      int at = next + 1;
      int index = 0;
      int b;
      while ((char) ((b = bytes[at]) - '0') < 10) {
        index = 10 * index + (b - '0');
        at++;
      }
      index -= base;
      if (b != ':' || at == next + 1 || at > next + 10 || index <= previous) {
        break;
      }
      double value = decimals.parse(bytes, at + 1);
      if (Double.isNaN(value) || (bytes[decimals.end] & 0xff) > ' ') {
        break;
      }
      indices[count] = index;
      values[count++] = value;
      previous = index;
      next = decimals.end;
    }
    this.count = count;
    return next;
  }

  /** Takes blanks and then one word, whatever it is, and returns its end. */
  private int parseAny(byte[] bytes, int from) {
    int start = Text.skipBlanks(bytes, from);
    int end = wordEnd(bytes, start);
    if (start == end || Text.startsWith(bytes, start, "qid:")) {
      return end;
    }
    if (!isPair(bytes, start)) {
      throw fault("expected index:value", bytes, start, end);
    }
    long index = 0;
    int at = start;
    for (; bytes[at] != ':'; at++) {
      index = Math.min(HUGE, 10 * index + (bytes[at] - '0'));
    }
    double value = decimals.parse(bytes, at + 1);
    if (decimals.end != end || Double.isNaN(value)) {
      throw fault("expected a finite number after the colon", bytes, start, end);
    }
    if (index < base) {
      metZero = true;
      reader.meetIndexZero();
      unknown += value != 0 ? 1 : 0;
      return end;
    }
    if (index == HUGE && !reader.dropsUnknown()) {
      throw fault("expected an index within the limit on features", bytes, start, end);
    }
    if (index == HUGE) {
      unknown++;
    } else {
      append((int) index - base, value);
    }
    return end;
  }

  private void append(int index, double value) {
    if (count == indices.length) {
      indices = Arrays.copyOf(indices, 2 * count);
      values = Arrays.copyOf(values, 2 * count);
    }
    ascends &= count == 0 || index > indices[count - 1];
    indices[count] = index;
    values[count++] = value;
  }

  private void addRow(@Nullable String label) {
    if (label == null && reader.options.labelsRequired()) {
      throw new InvalidDataException("the line has no label before its first index:value");
    }
    if (label != null && label.indexOf(',') >= 0) {
      throw new InvalidDataException("expected one label, found " + Text.quote(label));
    }
    if (!ascends) {
      sort();
    }
    while (count > 0 && indices[count - 1] >= reader.knownFeatures) {
      unknown += values[--count] != 0 ? 1 : 0;
    }
    rows.addAscending(indices, values, count, label, 1);
  }

  private void sort() {
    long[] order = new long[count];
    for (int p = 0; p < count; p++) {
      order[p] = (long) indices[p] << 32 | p;
    }
    Arrays.sort(order);
    double[] unsorted = Arrays.copyOf(values, count);
    for (int p = 0; p < count; p++) {
      indices[p] = (int) (order[p] >> 32);
      values[p] = unsorted[(int) order[p]];
      if (p > 0 && indices[p] == indices[p - 1]) {
        throw new InvalidDataException("index " + (indices[p] + base) + " is repeated");
      }
    }
  }

  @Override
  public void commit(Places places) {
    super.commit(places);
    reader.unknownValues += unknown;
    unknown = 0;
  }

  private static InvalidDataException fault(String expected, byte[] bytes, int from, int to) {
    return new InvalidDataException(
        expected + ", found " + Text.quote(Text.decode(bytes, from, to)));
  }

  /** Whether a line's data ends at this first byte of a word. */
  static boolean endsData(int b) {
    return Text.isLineEnd(b) || b == '#';
  }

  /** A '#' ends a pair, but may be part of a label such as C#. */
  static int wordEnd(byte[] bytes, int from) {
    boolean pair = isPair(bytes, from) || bytes[from] == '#';
    int at = from;
    while (!Text.isBlank(bytes[at]) && !(pair ? endsData(bytes[at]) : Text.isLineEnd(bytes[at]))) {
      at++;
    }
    return at;
  }

  /** Whether a word starts with an index, or qid, and a colon. */
  static boolean isPair(byte[] bytes, int from) {
    int at = from;
    while (Text.isDigit(bytes[at])) {
      at++;
    }
    return at > from ? bytes[at] == ':' : Text.startsWith(bytes, from, "qid:");
  }
}
