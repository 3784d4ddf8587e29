package org.polytron.io.internal.table;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.Notation;

/**
 * What one reading of a table is to deliver.
 *
 * @param names those of a chunk's columns
 * @param looks one for each of them
 * @param places for each of the source's columns, the chunk's, or -1 if it is not wanted
 * @param notation how plain numbers in text are written
 * @param sinks makes a sink for each thread
 * @param pause what to do on the calling thread every so many rows, when no sink is at work
 */
public record Pass(
    Rows rows,
    Names names,
    Look[] looks,
    int[] places,
    Notation notation,
    int threads,
    Supplier<ChunkSink> sinks,
    @Nullable Runnable pause) {
  /** The rows of a glance. */
  public static final int FIRST_ROWS = 200;

  /** Which rows are wanted. */
  public enum Rows {
    /** Some at the start, which the next pass reads again, even from a pipe. */
    FIRST,
    /** All that have a cell. */
    FILLED,
    /** Every record, since each is to be predicted. */
    ALL
  }

  /** A pass whose chunks have the source's own columns. */
  public static Pass of(
      Rows rows,
      Names names,
      Look[] looks,
      Notation notation,
      int threads,
      Supplier<ChunkSink> sinks,
      @Nullable Runnable pause) {
    int[] places = new int[looks.length];
    for (int j = 0; j < places.length; j++) {
      places[j] = looks[j] == Look.NONE ? -1 : j;
    }
    return new Pass(rows, names, looks, places, notation, threads, sinks, pause);
  }

  /** The same pass over a source with other columns. */
  public Pass moved(int[] otherPlaces, Supplier<ChunkSink> otherSinks) {
    return new Pass(rows, names, looks, otherPlaces, notation, threads, otherSinks, pause);
  }
}
