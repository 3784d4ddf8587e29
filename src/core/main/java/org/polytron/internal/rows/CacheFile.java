package org.polytron.internal.rows;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A temporary file for what the heap cannot hold. It has no name once it is open, so not even a
 * killed process leaves it behind.
 */
public final class CacheFile implements AutoCloseable {
  /** The cache cannot be used, which is no fault of the data. The message names the folder. */
  public static final class Unusable extends UncheckedIOException {
    private static final long serialVersionUID = 1;

    private Unusable(Path folder, IOException cause) {
      super(
          "the data needs a cache, and its file in "
              + folder
              + " cannot be written ("
              + cause.getMessage()
              + "); name another folder with -Dpolytron.cache=DIR",
          cause);
    }
  }

  private final Path folder =
      Path.of(System.getProperty("polytron.cache", System.getProperty("java.io.tmpdir")));
  private final FileChannel channel;
  private long size;

  public CacheFile() {
    try {
      Path file = Files.createTempFile(folder, "polytron", ".cache");
      channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new Unusable(folder, e);
    }
  }

  /** The end of the last write. */
  public long size() {
    return size;
  }

  public void write(ByteBuffer bytes, long at) {
    try {
      for (size = at; bytes.hasRemaining(); ) {
        size += channel.write(bytes, size);
      }
    } catch (IOException e) {
      throw new Unusable(folder, e);
    }
  }

  /** A cache of all that a stream has left. Closing the channel removes it. */
  public static FileChannel of(InputStream in) throws IOException {
    CacheFile file = new CacheFile();
    boolean whole = false;
    try {
      for (byte[] piece; (piece = in.readNBytes(1 << 20)).length > 0; ) {
        file.write(ByteBuffer.wrap(piece), file.size);
      }
      whole = true;
      return file.channel;
    } finally {
      if (!whole) {
        file.close();
      }
    }
  }

  public int read(ByteBuffer bytes, long at) throws IOException {
    return channel.read(bytes, at);
  }

  /** Maps bytes that have been written. The mapping outlives {@link #close}. */
  ByteBuffer map(long from, long to) {
    try {
      return channel.map(FileChannel.MapMode.READ_ONLY, from, to - from);
    } catch (IOException e) {
      throw new Unusable(folder, e);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new Unusable(folder, e);
    }
  }
}
