package org.polytron.io.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.polytron.internal.text.Text;
import org.polytron.io.AtomicFiles;
import org.polytron.io.MalformedFileException;

/**
 * A kind of binary file: magic, version, the body's length, the body, and a CRC-32C of all that.
 * Each kind is one constant of this type, with a function that writes its body and one that reads.
 *
 * @param kind what messages call such a file
 * @param magic its first eight bytes, a character each
 */
public record Container(String kind, String magic) {
  public static final Container MODEL = new Container("model", "\u0089PLYMDL\n");
  public static final Container CHECKPOINT = new Container("checkpoint", "\u0089PLYCKP\n");

  /** The format version that is written. Every earlier one is read. */
  private static final int VERSION = 3;

  private static final int HEADER = 20;
  private static final int PIECE = 1 << 22;

  /** Writes a body. It is called twice, first only to measure, and must write the same. */
  public interface Encoder {
    void encode(BinaryWriter out) throws IOException;
  }

  /** Reads a body, and refuses a bad one with an IllegalArgumentException. */
  public interface Decoder<T> {
    T decode(BinaryReader in) throws IOException;
  }

  public void write(Path file, Encoder body) throws IOException {
    AtomicFiles.write(file, out -> write(out, body));
  }

  /** Flushes the stream and leaves it open. */
  public void write(OutputStream out, Encoder body) throws IOException {
    CheckedOutputStream checked = new CheckedOutputStream(out, new CRC32C());
    BinaryWriter measure = new BinaryWriter(null);
    body.encode(measure);
    checked.write(
        buffer(HEADER)
            .put(magic.getBytes(ISO_8859_1))
            .putInt(VERSION)
            .putLong(measure.finish())
            .array());
    BinaryWriter writer = new BinaryWriter(checked);
    body.encode(writer);
    writer.finish();
    out.write(buffer(Integer.BYTES).putInt((int) checked.getChecksum().getValue()).array());
    out.flush();
  }

  public <T> T read(Path file, Decoder<T> body) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "is a folder, not a file");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString(), Files.isRegularFile(file) ? Files.size(file) : -1, body);
    }
  }

  /** Reads to the container's last byte, and leaves the stream open. */
  public <T> T read(InputStream in, Decoder<T> body) throws IOException {
    return read(in, kind + " stream", -1, body);
  }

  private <T> T read(InputStream stream, String name, long size, Decoder<T> body)
      throws IOException {
    byte[] header = stream.readNBytes(HEADER);
    long length = bodyLength(header, name);
    List<InputStream> pieces = new ArrayList<>();
    long present = size < 0 ? gather(stream, length + Integer.BYTES, pieces) : size - HEADER;
    if (present - Integer.BYTES != length) {
      throw damaged(
          name, "its header claims " + length + " bytes of content and " + present + " follow");
    }
    InputStream in = size < 0 ? new SequenceInputStream(Collections.enumeration(pieces)) : stream;
    CheckedInputStream checked = new CheckedInputStream(in, new CRC32C());
    checked.getChecksum().update(header);
    BinaryReader reader = new BinaryReader(checked, length, buffer(HEADER).put(header).getInt(8));
    T value;
    try {
      value = body.decode(reader);
      reader.checkEnded();
    } catch (IllegalArgumentException e) {
      // Damage is the likelier cause, and the more useful one to name.
      reader.skipRest();
      verify(checked, name);
      throw new MalformedFileException(name, 0, String.valueOf(e.getMessage()));
    }
    verify(checked, name);
    return value;
  }

  private long bodyLength(byte[] header, String name) {
    if (!Text.startsWith(header, 0, magic)) {
      throw new MalformedFileException(name, 0, "this is not a Polytron " + kind + " file");
    }
    if (header.length < HEADER) {
      throw damaged(name, "it ends in its header");
    }
    ByteBuffer fields = buffer(HEADER).put(header);
    if (fields.getInt(8) < 1 || fields.getInt(8) > VERSION) {
      throw new MalformedFileException(
          name,
          0,
          "the file has format version "
              + Integer.toUnsignedString(fields.getInt(8))
              + " and this Polytron reads versions 1 to "
              + VERSION
              + "; it needs a newer Polytron, or is damaged");
    }
    long length = fields.getLong(12);
    if (length < 0 || length > Long.MAX_VALUE / 2) {
      throw damaged(name, "its header claims an impossible length");
    }
    return length;
  }

  /** Finds a stream's real length by reading it, so that memory grows only with what is there. */
  private static long gather(InputStream in, long wanted, List<InputStream> pieces)
      throws IOException {
    long present = 0;
    while (present < wanted) {
      byte[] piece = in.readNBytes((int) Math.min(PIECE, wanted - present));
      if (piece.length == 0) {
        break;
      }
      pieces.add(new ByteArrayInputStream(piece));
      present += piece.length;
    }
    return present;
  }

  private void verify(CheckedInputStream in, String name) throws IOException {
    int expected = (int) in.getChecksum().getValue();
    if (buffer(Integer.BYTES).put(in.readNBytes(Integer.BYTES)).getInt(0) != expected) {
      throw damaged(name, "its checksum does not match");
    }
  }

  private MalformedFileException damaged(String name, String sign) {
    return new MalformedFileException(
        name, 0, "the " + kind + " file is truncated or damaged: " + sign);
  }

  static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
