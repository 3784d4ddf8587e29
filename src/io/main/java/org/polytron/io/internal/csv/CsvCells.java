package org.polytron.io.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.Names;

/**
 * Finds cells in bytes, as RFC 4180 has them, without copying. Blanks around a cell do not count,
 * and a quote that does not enclose a whole cell is plain text. One thread owns each instance.
 */
final class CsvCells implements Input.Framing {

  /** A space stands for any run of blanks. */
  final byte delimiter;

  /** The last cell's content, within any quotes. */
  int from;

  int to;

  /** Where the next cell starts, or the next record if {@link #endsRecord}. */
  int next;

  boolean endsRecord;

  /** The line ends that have been passed, in cells and after them, since the last record began. */
  int lines;

  /** Whether the last cell stood in quotes. */
  boolean quoted;

  /** Whether quotes enclose cells; null if they do unless they look stray. */
  private final @Nullable Boolean quotes;

  /** The byte that opens a quoted cell, or none. */
  private final int quote;

  private final int width;
  private int recordStart;

  /** A finder for a table of this many columns, or 0 while that is unknown. */
  CsvCells(byte delimiter, @Nullable Boolean quotes, int width) {
    this.width = width;
    this.delimiter = delimiter;
    this.quotes = quotes;
    this.quote = quotes == null || quotes ? '"' : Integer.MIN_VALUE;
  }

  /** Starts a record. Returns false, having passed it, if all its cells are empty. */
  boolean beginRecord(byte[] bytes, int start, int end) {
    recordStart = bytes[start] < 0 ? Text.skipByteOrderMark(bytes, start) : start;
    int at = recordStart;
    while (bytes[at] == delimiter
        || Text.isBlank(bytes[at])
        || (bytes[at] == quote && bytes[at + 1] == quote)) {
      at += bytes[at] == quote ? 2 : 1;
    }
    endsRecord = Text.isLineEnd(bytes[at]);
    lines = endsRecord ? 1 : 0;
    next = endsRecord ? Text.nextLine(bytes, at, end) : recordStart;
    return !endsRecord;
  }

  /** Whether the record that has been begun has neither a delimiter nor a cell. */
  boolean isBlankLine(byte[] bytes, int end) {
    return Text.isLineEnd(bytes[skipPadding(bytes, recordStart, end)]);
  }

  /** Gives a record up at the end of the line that its last cell began on. */
  void abandonRecord(byte[] bytes, int end) {
    if (!endsRecord) {
      endsRecord = true;
      lines++;
      next = Text.nextLine(bytes, from, end);
    }
  }

  /** Moves to the cell at {@link #next}, in text that stops at {@code end}. */
  void scan(byte[] bytes, int end) {
    from = skipPadding(bytes, next, end);
    quoted = bytes[from] == quote && scanQuoted(bytes, end);
    if (!quoted) {
      to = from;
      while (!endsCell(bytes[to])) {
        to++;
      }
    }
    int after = skipPadding(bytes, quoted ? to + 1 : to, end);
    endsRecord = Text.isLineEnd(bytes[after]);
    if (endsRecord) {
      lines++;
      next = Text.nextLine(bytes, after, end);
    } else {
      next = delimiter == ' ' ? after : after + 1;
    }
    while (to > from && Text.isBlank(bytes[to - 1])) {
      to--;
    }
  }

  private boolean scanQuoted(byte[] bytes, int end) {
    int close = closingQuote(bytes, from, end);
    int breaks = close < 0 ? 0 : Text.countLines(bytes, from, close);
    if (close >= 0 && closesCell(bytes, close, end)) {
      if (breaks > 0 && quotes == null && enclosesRows(bytes, close, end)) {
        throw new InvalidDataException(
            "a quote opens here and closes "
                + Text.count(breaks, "line")
                + " below, around what look like rows; give --no-quotes if quotes are plain text in this"
                + " file, or --quotes if this is one cell");
      }
      from++;
      to = close;
      lines += breaks;
      return true;
    }
    if (close < 0 || breaks > 0) {
      throw new InvalidDataException(
          "a cell opens a quote that is not closed at its end; give --no-quotes if quotes are plain"
              + " text in this file");
    }
    return false;
  }

  /** Whether each line of a quoted cell would be a whole row if its quotes were plain text. */
  private boolean enclosesRows(byte[] bytes, int close, int end) {
    int stop = Text.nextLine(bytes, close, end);
    int outside =
        delimiters(bytes, recordStart, from, false) + delimiters(bytes, close, stop, false);
    int spaced = delimiters(bytes, recordStart, from, true) + delimiters(bytes, close, stop, true);
    // Prose has commas too: few, or with a space after them.
    boolean rows =
        delimiters(bytes, from, close, false) > (delimiter == ',' ? 1 : 0)
            && (spaced > 0 || delimiters(bytes, from, close, true) == 0);
    int first = delimiters(bytes, recordStart, Text.nextLine(bytes, recordStart, end), false);
    rows &= first == outside || first == width - 1;
    for (int at = recordStart; rows && at < stop; at = Text.nextLine(bytes, at, end)) {
      rows =
          Text.isLineEnd(bytes[at])
              || delimiters(bytes, at, Text.nextLine(bytes, at, end), false) == first;
    }
    return rows;
  }

  private int delimiters(byte[] bytes, int start, int stop, boolean beforeSpace) {
    int count = 0;
    for (int at = start; at < stop; at++) {
      count += bytes[at] == delimiter && (!beforeSpace || bytes[at + 1] == ' ') ? 1 : 0;
    }
    return count;
  }

  boolean isEmpty() {
    return from == to;
  }

  /** The cell's text, which must be UTF-8. */
  String text(byte[] bytes) {
    return unescaped(Text.decode(bytes, from, to));
  }

  private String unescaped(String raw) {
    return Text.tidy(quoted ? raw.replace("\"\"", "\"") : raw);
  }

  /** The cells of a record that has been begun, for a first look: bad UTF-8 is let through. */
  List<String> rest(byte[] bytes, int end) {
    List<String> cells = new ArrayList<>();
    while (!endsRecord) {
      if (cells.size() == Names.MAX_COLUMNS) {
        throw new InvalidDataException(
            "the row is past the limit of " + Names.MAX_COLUMNS + " columns");
      }
      scan(bytes, end);
      cells.add(unescaped(new String(bytes, from, to - from, UTF_8)));
    }
    return cells;
  }

  /** Ends a record of which this many cells have been taken. Only empty cells may remain. */
  void endRecord(byte[] bytes, int end, int taken) {
    int count = taken;
    boolean ragged = taken < width;
    for (; !endsRecord; count++) {
      scan(bytes, end);
      ragged |= !isEmpty();
    }
    if (ragged) {
      throw new InvalidDataException("expected " + Text.count(width, "cell") + ", found " + count);
    }
  }

  @Override
  public int lastRecordEnd(byte[] bytes, int length) {
    ByteBuffer words = ByteBuffer.wrap(bytes);
    int recordEnd = 0;
    int at = 0;
    while (true) {
      int open = indexOfQuote(bytes, skipUnquoted(words, at, length), length);
      recordEnd = Math.max(recordEnd, Text.lastLineEnd(bytes, at, open));
      if (open == length) {
        return recordEnd;
      }
      at = open + 1;
      if (opensCell(bytes, open)) {
        int close = closingQuote(bytes, open, length);
        if (close < 0 || skipPadding(bytes, close + 1, length) == length) {
          return recordEnd;
        }
        at = closesCell(bytes, close, length) ? close + 1 : at;
      }
    }
  }

  /** Passes over text with no quote, eight bytes at a time. */
  private static int skipUnquoted(ByteBuffer bytes, int from, int end) {
    int at = from;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = bytes.getLong(at) ^ 0x2222222222222222L;
      if (((word - 0x0101010101010101L) & ~word & 0x8080808080808080L) != 0) {
        break;
      }
    }
    return at;
  }

  private int indexOfQuote(byte[] bytes, int from, int end) {
    for (int at = from; at < end; at++) {
      if (bytes[at] == quote) {
        return at;
      }
    }
    return end;
  }

  /** The first quote after an opening one that is not doubled, or -1. */
  private int closingQuote(byte[] bytes, int open, int end) {
    int at = indexOfQuote(bytes, open + 1, end);
    while (at + 1 < end && bytes[at + 1] == '"') {
      at = indexOfQuote(bytes, at + 2, end);
    }
    return at < end ? at : -1;
  }

  private boolean opensCell(byte[] bytes, int open) {
    int at = open - 1;
    while (at >= 0 && !endsCell(bytes[at]) && Text.isBlank(bytes[at])) {
      at--;
    }
    at -=
        at >= 2
                && Text.skipByteOrderMark(bytes, at - 2) > at
                && (at == 2 || Text.isLineEnd(bytes[at - 3]))
            ? 3
            : 0;
    return at < 0 || endsCell(bytes[at]);
  }

  private boolean closesCell(byte[] bytes, int close, int end) {
    return endsCell(bytes[close + 1]) || endsCell(bytes[skipPadding(bytes, close + 1, end)]);
  }

  private boolean endsCell(int b) {
    return b == delimiter || Text.isLineEnd(b) || (b == '\t' && delimiter == ' ');
  }

  private int skipPadding(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && (bytes[at] == ' ' || (bytes[at] == '\t' && delimiter != '\t'))) {
      at++;
    }
    return at;
  }
}
