package org.polytron.io.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.CacheFile;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;

/**
 * A source's content, decompressed: first a look at its head, then chunks of whole records. Where
 * chunks are cut depends on the content alone.
 */
public final class Input {
  /** The longest line, or record, in bytes. */
  public static final int MAX_RECORD = 1 << 26;

  private static final int HEAD = 1 << 16;
  private static final int LONG_HEAD = 1 << 22;
  private static final int MAX_HEAD = 1 << 24;
  private static final int CHUNK = 1 << 20;

  /** A pipe that brings nothing for this long has no more for now. */
  private static final long PATIENCE_NANOS = 2_000_000;

  /** Where a format's records end. */
  public interface Framing {
    /** The end of the last whole record in bytes that start with a record, or 0. */
    int lastRecordEnd(byte[] bytes, int length);
  }

  /** Makes content anew for each pass. */
  public interface Content {
    InputStream open(boolean again) throws IOException;
  }

  /** One thread's buffer. */
  public static final class Chunk {
    public byte[] bytes = new byte[0];
    public int length;

    /** The bytes in all earlier chunks. */
    public long offset;
  }

  public final Source source;

  private final Content content;
  private InputStream in = InputStream.nullInputStream();
  private Compression compression = Compression.NONE;
  private boolean text;
  private @Nullable Charset encoding;
  private boolean ended;
  private @Nullable String damage;
  private long offset;
  private boolean begun;

  /**
   * Whether this is text that is answered as it arrives, and whether the last read took all that
   * had.
   */
  private boolean live;

  private boolean waiting;

  /** What has been read and not yet handed out. */
  private byte[] pending = new byte[0];

  public Input(Source source) throws IOException {
    this(source, source::open);
  }

  /** Content that is made from a source's. */
  public Input(Source source, Content content) throws IOException {
    this.source = source;
    this.content = content;
    open(false);
  }

  /** All of the content, to be read in any order. Nothing may have been taken from this input. */
  public FileChannel channel() throws IOException {
    if (source.isDirect() && compression == Compression.NONE) {
      return source.own(FileChannel.open(source.path));
    }
    try {
      return source.own(CacheFile.of(rest()));
    } catch (IOException e) {
      fail(e);
      throw fault(0, String.valueOf(damage));
    }
  }

  private InputStream rest() {
    return new SequenceInputStream(
        new ByteArrayInputStream(pending), ended ? InputStream.nullInputStream() : in);
  }

  /** Starts a pass, which for any but the first goes back, at a place in the head. */
  public void begin(int start) throws IOException {
    if (begun) {
      open(true);
      if (text) {
        beginText(encoding);
      }
    }
    begun = true;
    for (boolean more = true; more && pending.length < start; ) {
      more = growHead();
    }
    skip(start);
  }

  /** Makes the head longer, unless it is all there is or is at its limit. */
  public boolean growHead() throws IOException {
    if (ended || pending.length >= MAX_HEAD) {
      return false;
    }
    extendHead(Math.max(HEAD, 2 * pending.length));
    return true;
  }

  private void open(boolean again) throws IOException {
    PushbackInputStream stored =
        new PushbackInputStream(content.open(again), Compression.MAGIC_BYTES);
    compression = Compression.of(Source.peek(stored, Compression.MAGIC_BYTES));
    live = source.isLive() && compression == Compression.NONE;
    ended = false;
    offset = 0;
    pending = new byte[0];
    try {
      in = compression.open(stored);
    } catch (IOException e) {
      fail(e);
    }
    extendHead(HEAD);
  }

  /**
   * Takes the content as text, in the encoding of its byte-order mark, else the given one, else
   * UTF-8. Makes the head long enough to hold some dozens of lines.
   */
  public void beginText(@Nullable Charset given) throws IOException {
    text = true;
    encoding = given;
    // No mark starts with a plain character, and so most files need not load the library.
    Charset marked = pending.length > 0 && pending[0] <= 0 ? Encodings.marked(pending) : null;
    Charset actual = marked != null ? marked : given;
    if (actual != null && !actual.equals(UTF_8)) {
      in = Encodings.toUtf8(rest(), actual);
      live = false;
      pending = new byte[0];
      ended = false;
      extendHead(HEAD);
    }
    if (isBinary()) {
      throw fault(
          0,
          "this is in no data format that Polytron reads: it is binary, or UTF-16 text with no byte-order mark;"
              + " save it as CSV, or name its encoding with --encoding");
    }
    for (boolean more = true;
        more && !waiting && !hasLines(pending.length < LONG_HEAD ? 32 : 3); ) {
      more = growHead();
    }
    skip(Text.skipByteOrderMark(pending, 0));
  }

  private boolean isBinary() {
    int zeros = 0;
    for (int at = 0; at < Math.min(pending.length, 256); at++) {
      zeros += pending[at] == 0 ? 1 : 0;
    }
    return zeros > 1;
  }

  private boolean hasLines(int wanted) {
    int lines = 0;
    for (int at = 0; at < pending.length && lines < wanted; at += 1024) {
      lines += Text.countLines(pending, at, Math.min(pending.length, at + 1024));
    }
    return lines >= wanted;
  }

  private void extendHead(int size) throws IOException {
    byte[] head = Arrays.copyOf(pending, size);
    int length = fill(head, pending.length, size, true);
    pending = length == size ? head : Arrays.copyOf(head, length);
    if (damage != null) {
      throw fault(isBinary() ? 0 : Text.countLines(pending, 0, length) + 1, damage);
    }
  }

  /** The first bytes. Of text, a copy that ends with a line end, even if the last line is cut. */
  public byte[] head() {
    if (!text) {
      return pending;
    }
    byte[] head = Arrays.copyOf(pending, pending.length + 1);
    head[pending.length] = '\n';
    return head;
  }

  /** Whether the head is all of the content. */
  public boolean headIsAll() {
    return ended;
  }

  /** Leaves out the head's first bytes. */
  public void skip(int bytes) {
    pending = Arrays.copyOfRange(pending, Math.min(bytes, pending.length), pending.length);
  }

  public boolean hasMore() {
    return !ended || pending.length > 0 || damage != null;
  }

  /** Whether the last chunk has all that a pipe has brought so far. */
  boolean isWaiting() {
    return waiting;
  }

  /**
   * Fills a chunk with the next records. The first chunk is short, for a quick start. That of a
   * pipe may have no record, unless it is to wait for one.
   */
  void next(Chunk chunk, Framing framing, boolean waits) throws IOException {
    live &= text;
    int size = ended ? pending.length : Math.max(offset == 0 ? HEAD : CHUNK, pending.length);
    if (chunk.bytes.length <= size) {
      chunk.bytes = new byte[size + 1];
    }
    System.arraycopy(pending, 0, chunk.bytes, 0, pending.length);
    int length = fill(chunk.bytes, pending.length, size, false);
    int end = cut(chunk.bytes, length, framing);
    while (end == 0 && !ended && (waits || !waiting)) {
      if (length >= MAX_RECORD) {
        // Whole lines that are no whole record have an open quote, which their parser will name.
        end = text ? Text.lastLineEnd(chunk.bytes, 0, length - 1) : 0;
        if (end > 0) {
          end += chunk.bytes[end - 1] == '\r' && chunk.bytes[end] == '\n' ? 1 : 0;
          break;
        }
        // No other thread is to read on.
        ended = true;
        pending = new byte[0];
        throw new InvalidDataException(
            "the line is longer than the limit of " + (MAX_RECORD >> 20) + " MB");
      }
      size = length < size ? size : Math.min(2 * size, MAX_RECORD);
      if (chunk.bytes.length <= size) {
        chunk.bytes = Arrays.copyOf(chunk.bytes, size + 1);
      }
      length = fill(chunk.bytes, length, size, waits);
      end = cut(chunk.bytes, length, framing);
    }
    if (end == 0 && damage != null) {
      throw new InvalidDataException(damage);
    }
    pending = Arrays.copyOfRange(chunk.bytes, end, length);
    chunk.offset = offset;
    offset += end;
    if (text && end > 0 && !Text.isLineEnd(chunk.bytes[end - 1])) {
      chunk.bytes[end++] = '\n';
    }
    chunk.length = end;
  }

  private int cut(byte[] bytes, int length, Framing framing) {
    if (ended && damage == null) {
      return length;
    }
    // The LF of a last CR may be yet to come.
    boolean open = text && length > 0 && bytes[length - 1] == '\r';
    return framing.lastRecordEnd(bytes, open ? length - 1 : length);
  }

  /** Of a pipe it takes what has arrived, after waiting for a line's end if it is to. */
  private int fill(byte[] bytes, int from, int to, boolean waits) throws IOException {
    int at = from;
    boolean blocks = waits || !live;
    waiting = false;
    try {
      while (at < to && !ended) {
        if (!blocks && !arrives()) {
          waiting = true;
          break;
        }
        // Short reads stay in the cache, and a damaged archive still yields what comes before.
        // A pipe is asked for no more than it has, since a stream with bytes put back would wait
        // for that.
        int count =
            in.read(
                bytes, at, Math.min(to - at, live ? Math.clamp(in.available(), 1, HEAD) : HEAD));
        ended = count < 0;
        blocks = !live || (blocks && Text.lastLineEnd(bytes, at, at + count) == 0);
        at += Math.max(0, count);
      }
    } catch (IOException e) {
      fail(e);
    }
    return at;
  }

  private boolean arrives() throws IOException {
    for (long start = System.nanoTime();
        in.available() == 0;
        LockSupport.parkNanos(PATIENCE_NANOS / 32)) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        return false;
      }
    }
    return true;
  }

  private void fail(IOException e) throws IOException {
    if (compression == Compression.NONE) {
      throw e;
    }
    ended = true;
    damage = compression.explain(e);
  }

  public MalformedFileException fault(long line, String reason) {
    return new MalformedFileException(source.name(), line, reason);
  }

  /** The same for a record of either kind of content: a line of text, or a binary row. */
  public MalformedFileException faultInRecord(long record, String reason) {
    return text ? fault(record, reason) : fault(0, "row " + record + ": " + reason);
  }
}
