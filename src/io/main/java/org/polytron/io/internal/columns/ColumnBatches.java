package org.polytron.io.internal.columns;

import java.nio.channels.FileChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;

/**
 * A table that comes in batches of rows, column by column. Its faults are thrown as an
 * InvalidDataException without the place.
 */
public interface ColumnBatches {
  /** The reader that the module polytron-parquet provides. */
  interface Parquet {
    /** Opens a file, whose columns are to be as a model was trained on them if one is given. */
    ColumnBatches open(FileChannel file, Schema.@Nullable Table model);
  }

  List<Field> fields();

  /** Goes back to before the first row, for a pass over the wanted columns. */
  void rewind(boolean[] wanted);

  /** Moves to the next batch, of at most so many rows, and returns their number; 0 at the end. */
  int next(int mostRows);

  /** A wanted column's cells in this batch. Each is asked for once, and all at the same time. */
  CellColumn column(int column);
}
