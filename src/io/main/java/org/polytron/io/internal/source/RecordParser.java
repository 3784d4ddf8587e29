package org.polytron.io.internal.source;

/** Parses chunks on one thread. A fault that ends the pass is thrown as an InvalidDataException. */
public abstract class RecordParser {
  /** The lines of this chunk that come before the record at hand. */
  public int line;

  /** Parses the record at a place in the chunk, adds its lines, and returns where it ends. */
  public abstract int parseRecord(Input.Chunk chunk, int at);

  /** Does what is left of a chunk's work that other threads need not wait for. */
  public void finish() {}

  /** Hands over what the chunk held. Chunks are committed one at a time, in file order. */
  public void commit(Places places) {}
}
