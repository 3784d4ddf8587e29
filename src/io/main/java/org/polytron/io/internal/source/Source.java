package org.polytron.io.internal.source;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.rows.CacheFile;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;

/**
 * The stored bytes of a file, of a pipe, or of the data in a zip archive. Training data may need a
 * second pass, so what a pipe of it delivers is also kept in a temporary file that has no name.
 */
public final class Source implements Closeable {
  public static final String WORKBOOK =
      "this is an Excel or OpenDocument workbook, which Polytron does not read; save the sheet as CSV (UTF-8)";

  private static final String ZIP = "PK\3\4";
  private static final int PROGRESS_STEP = 1 << 18;

  public final Path path;
  private final ReadOptions options;
  private final boolean regular;
  private final boolean rewinds;
  private final ReadOptions.@Nullable Progress progress;
  private final List<Closeable> owned = new ArrayList<>();
  private InputStream in;
  private @Nullable Archive archive;
  private @Nullable CacheFile spool;

  public Source(Path path, ReadOptions options) throws IOException {
    boolean standardInput = isStandardInput(path);
    if (!standardInput && Files.isDirectory(path)) {
      throw new FileSystemException(path.toString(), null, "is a folder, not a file");
    }
    this.path = path;
    this.regular = !standardInput && Files.isRegularFile(path);
    this.rewinds = options.schema() == null || options.newCategories();
    this.progress = options.progress();
    this.options = options;
    // Only a FileInputStream tells what a named pipe has brought.
    this.in =
        standardInput
            ? System.in
            : regular || !Files.isReadable(path)
                ? Files.newInputStream(path)
                : new FileInputStream(path.toFile());
  }

  /** A stream's first bytes, which stay to be read. A pipe need bring no more than a line. */
  static byte[] peek(PushbackInputStream in, int count) throws IOException {
    byte[] first = new byte[count];
    int length = 0;
    for (int b = 0; length < count && b != '\n' && (b = in.read()) >= 0; ) {
      first[length++] = (byte) b;
    }
    in.unread(first, 0, length);
    return Arrays.copyOf(first, length);
  }

  public static boolean isStandardInput(Path path) {
    return path.toString().equals("-");
  }

  /** A file's name in lower case, less the suffix of any compression. */
  public static String plainName(Path path) {
    return plainName(String.valueOf(path.getFileName()));
  }

  private static String plainName(String given) {
    String name = given.toLowerCase(Locale.ROOT);
    for (String suffix : List.of(".gz", ".bz2", ".xz")) {
      if (name.endsWith(suffix)) {
        return name.substring(0, name.length() - suffix.length());
      }
    }
    return name;
  }

  public String extension() {
    String name = archive == null ? plainName(path) : plainName(archive.data());
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** Whether it can be opened a second time, as a pipe cannot. */
  public boolean isFile() {
    return regular;
  }

  /** Whether it is a pipe that is read once, and so may be answered as it arrives. */
  boolean isLive() {
    return !regular && !rewinds && archive == null;
  }

  /** Whether it is an archive of a training and a test split, which give different rows. */
  public boolean isSplit() {
    return archive != null && archive.isSplit();
  }

  public String name() {
    return isStandardInput(path) ? "standard input" : path.toString();
  }

  /** The bytes from the first on. An earlier stream is not to be used again. */
  InputStream open(boolean again) throws IOException {
    if (archive != null) {
      return new Pass(own(archive.open(archive.data())), null, archive.size(archive.data()));
    } else if (again && regular) {
      in.close();
      in = Files.newInputStream(path);
    } else if (!again && !regular && rewinds) {
      spool = new CacheFile();
    }
    PushbackInputStream stored =
        new PushbackInputStream(new Pass(in, spool, regular ? Files.size(path) : -1), ZIP.length());
    if (!Text.startsWith(peek(stored, ZIP.length()), 0, ZIP)) {
      return stored;
    }
    archive =
        own(new Archive(name(), regular ? FileChannel.open(path) : CacheFile.of(stored), rewinds));
    archive.notes().forEach(note -> options.note(name() + ": " + note));
    return open(again);
  }

  /** Whether the file itself has the bytes that {@link #open} gives. */
  boolean isDirect() {
    return regular && archive == null;
  }

  /** The array of labels that an archive holds beside its rows, or null. */
  public @Nullable InputStream labels() {
    String labels = archive == null ? null : archive.labels();
    return archive == null || labels == null ? null : own(archive.open(labels));
  }

  /** Closes something along with this source. */
  <T extends Closeable> T own(T resource) {
    owned.add(resource);
    return resource;
  }

  @Override
  public void close() throws IOException {
    for (Closeable resource : owned) {
      resource.close();
    }
    if (spool != null) {
      spool.close();
    }
    if (!isStandardInput(path)) {
      in.close();
    }
  }

  private final class Pass extends InputStream {
    private final InputStream in;
    private final @Nullable CacheFile spool;
    private final long size;
    private long position;
    private long reported;

    Pass(InputStream in, @Nullable CacheFile spool, long size) {
      this.in = in;
      this.spool = spool;
      this.size = size;
    }

    @Override
    public int available() throws IOException {
      return in.available();
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int at, int length) throws IOException {
      int count;
      if (spool != null && position < spool.size()) {
        count = spool.read(ByteBuffer.wrap(bytes, at, length), position);
      } else {
        count = in.read(bytes, at, length);
        if (spool != null && count > 0) {
          spool.write(ByteBuffer.wrap(bytes, at, count), position);
        }
      }
      position += Math.max(0, count);
      if (progress != null && (count < 0 || position - reported >= PROGRESS_STEP)) {
        reported = position;
        progress.read(position, size);
      }
      return count;
    }
  }
}
