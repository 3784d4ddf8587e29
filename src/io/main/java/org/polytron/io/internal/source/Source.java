package org.polytron.io.internal.source;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.rows.CacheFile;
import org.polytron.io.ReadOptions;

/**
 * The stored bytes of a file or a pipe. Training data may need a second pass, so what a pipe of it
 * delivers is also kept in a temporary file that has no name.
 */
public final class Source implements Closeable {
  private static final int PROGRESS_STEP = 1 << 18;

  public final Path path;
  private final long size;
  private final boolean rewinds;
  private final ReadOptions.@Nullable Progress progress;
  private InputStream in;
  private @Nullable CacheFile spool;

  public Source(Path path, ReadOptions options) throws IOException {
    boolean standardInput = isStandardInput(path);
    if (!standardInput && Files.isDirectory(path)) {
      throw new FileSystemException(path.toString(), null, "is a folder, not a file");
    }
    this.path = path;
    this.size = !standardInput && Files.isRegularFile(path) ? Files.size(path) : -1;
    this.rewinds = options.schema() == null;
    this.progress = options.progress();
    this.in = standardInput ? System.in : Files.newInputStream(path);
  }

  public static boolean isStandardInput(Path path) {
    return path.toString().equals("-");
  }

  /** A file's name in lower case, less the suffix of any compression. */
  public static String plainName(Path path) {
    String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    for (String suffix : List.of(".gz", ".bz2", ".xz")) {
      if (name.endsWith(suffix)) {
        return name.substring(0, name.length() - suffix.length());
      }
    }
    return name;
  }

  public String extension() {
    String name = plainName(path);
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** Whether it can be opened a second time, as a pipe cannot. */
  public boolean isFile() {
    return size >= 0;
  }

  String name() {
    return isStandardInput(path) ? "standard input" : path.toString();
  }

  /** The bytes from the first on. An earlier stream is not to be used again. */
  InputStream open(boolean again) throws IOException {
    if (again && size >= 0) {
      in.close();
      in = Files.newInputStream(path);
    } else if (!again && size < 0 && rewinds) {
      spool = new CacheFile();
    }
    return new Pass();
  }

  @Override
  public void close() throws IOException {
    if (spool != null) {
      spool.close();
    }
    if (!isStandardInput(path)) {
      in.close();
    }
  }

  private final class Pass extends InputStream {
    private long position;
    private long reported;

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
