package org.polytron.io.internal.table;

import org.polytron.io.internal.source.Places;

/**
 * Takes one thread's share of a pass: for each part of the table, some chunks and then a commit.
 */
public interface ChunkSink {
  /** Takes some rows, beside other threads. The chunk is used again afterwards. */
  void accept(Chunk chunk);

  /** Does what is left of a part's work that other threads need not wait for. */
  void finish();

  /** Hands over what the part held. Parts are committed one at a time, in order. */
  void commit(Places places);
}
