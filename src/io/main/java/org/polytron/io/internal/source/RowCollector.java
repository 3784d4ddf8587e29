package org.polytron.io.internal.source;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;

/** Gathers the rows that the threads of a pass make, and the records that give none. */
public final class RowCollector {
  /** A record that gave no row, with its number and its line within its part. */
  private record Bad(long record, int line, String reason) {}

  private final ReadOptions options;
  private final ReadOptions.@Nullable Skipped listener;
  private RowsBuilder target;
  private long records;

  public RowCollector(ReadOptions options) {
    this.options = options;
    this.listener = options.schema() == null ? null : options.skipped();
    this.target = builder();
  }

  private RowsBuilder builder() {
    RowsBuilder builder = new RowsBuilder().allowMissing();
    if (options.schema() == null) {
      builder.lean();
    }
    if (options.letterCase() == ReadOptions.LetterCase.MERGE) {
      builder.mergeCase();
    }
    return builder;
  }

  /** The records so far, with those that were skipped. */
  public long records() {
    return records;
  }

  /** The length of the longest row that is waiting. */
  int features() {
    return target.features();
  }

  /** The rows since the last call, which ends all forks. */
  Dataset take(Schema schema) {
    RowsBuilder full = target;
    target = builder();
    return full.build(schema);
  }

  /** One thread's share. */
  public final class Fork {
    public final RowsBuilder rows = target.fork();
    private final List<Bad> bad = new ArrayList<>();

    /** Gives a record up. Unless bad records are to be skipped, the pass ends at the first. */
    public void reject(int line, String reason) {
      if (!hasFailed()) {
        bad.add(new Bad(rows.rows() + bad.size(), line, reason));
      }
    }

    /** Whether the next commit will throw. */
    public boolean hasFailed() {
      return listener == null && !bad.isEmpty();
    }

    /** Hands over the rows of one part. */
    public void commit(Places places) {
      for (Bad next : bad) {
        MalformedFileException fault = places.fault(next.line(), next.reason());
        if (listener == null) {
          throw fault;
        }
        listener.skipped(records + next.record(), fault);
      }
      records += rows.rows() + bad.size();
      bad.clear();
      try {
        target.append(rows);
      } catch (InvalidDataException e) {
        throw places.fault(0, String.valueOf(e.getMessage()));
      }
    }
  }
}
