package org.polytron.internal.rows;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a data set's blocks on the heap up to a budget, and the rest in a memory-mapped file. The
 * file has no name once it is open, so not even a killed process leaves it behind.
 */
final class BlockStore {
  /** Mapping many blocks at once stays far below the system's limit on mappings. */
  private static final int REGION = 1 << 28;

  private long heapBudget;
  private @Nullable FileChannel file;
  private long regionStart;
  private ByteBuffer region = ByteBuffer.allocate(0);

  BlockStore(long heapBudget) {
    this.heapBudget = heapBudget;
  }

  /** The same bytes, wherever they are to stay. */
  synchronized ByteBuffer keep(ByteBuffer block) {
    int size = block.capacity();
    if (size <= heapBudget) {
      heapBudget -= size;
      return block;
    }
    Path folder =
        Path.of(System.getProperty("polytron.cache", System.getProperty("java.io.tmpdir")));
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile(folder, "polytron", ".cache"), READ, WRITE, DELETE_ON_CLOSE);
      }
      if (size > region.remaining()) {
        regionStart += region.capacity();
        region = file.map(FileChannel.MapMode.READ_WRITE, regionStart, Math.max(REGION, size));
      }
      // A write, unlike a store to the mapping, reports a full disk as an exception.
      int at = region.position();
      while (block.hasRemaining()) {
        file.write(block, regionStart + at + block.position());
      }
      region.position(Math.min(region.capacity(), (at + size + 63) & -64));
      return region.slice(at, size);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "the data does not fit in the heap, and its cache in "
              + folder
              + " cannot be written ("
              + e.getMessage()
              + "); name another folder with -Dpolytron.cache=DIR",
          e);
    }
  }

  /** Releases the file. Its mappings stay valid for as long as their blocks are in use. */
  synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
