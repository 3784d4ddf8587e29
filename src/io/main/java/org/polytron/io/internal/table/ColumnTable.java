package org.polytron.io.internal.table;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.parallel.Team;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.ColumnBatches;
import org.polytron.io.internal.source.Pipeline;

/**
 * A table that is stored by column. Threads decode a batch by columns, and then take it by rows.
 */
public final class ColumnTable implements TableSource {
  /** A batch has this many parts, unless they would have too few cells or too many. */
  private static final int PARTS = 8;

  private static final int LEAST_CELLS = 1 << 13;
  private static final int MOST_CELLS = 1 << 18;

  /** The batches between two pauses. */
  private static final int ROUND = 8;

  private final ColumnBatches batches;
  private final Heading heading;

  /** The table of this name, whose columns may be in no order that the user chose. */
  public ColumnTable(String name, ColumnBatches batches, boolean ordered) {
    this.batches = batches;
    this.heading = Heading.of(name, batches.fields(), ordered);
    if (heading.width() == 0) {
      throw heading.fault("the table has no columns");
    }
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  public void read(Pass pass) throws IOException {
    boolean[] wanted = new boolean[heading.width()];
    for (int j = 0; j < wanted.length; j++) {
      wanted[j] = pass.places()[j] >= 0;
    }
    batches.rewind(wanted);
    try (Team team = Pipeline.team(pass.rows() == Pass.Rows.FIRST ? 1 : pass.threads())) {
      Batches feed = new Batches(pass, team);
      if (pass.rows() == Pass.Rows.FIRST) {
        feed.read(Pass.FIRST_ROWS);
        return;
      }
      for (int batch = 1, rows = 1; rows > 0; batch++) {
        rows = feed.read(Integer.MAX_VALUE);
        if (pass.pause() != null && (rows == 0 || batch % ROUND == 0)) {
          feed.parts.clear();
          pass.pause().run();
        }
      }
    }
  }

  /** The parts of one batch after another. */
  private final class Batches implements Pipeline.Feed {
    private final Pass pass;
    private final @Nullable CellColumn[] columns = new CellColumn[heading.width()];
    private final Team team;

    /** Each thread's worker, until the next pause. */
    final Map<Integer, Part> parts = new ConcurrentHashMap<>();

    private long rowsBefore;
    private int rows;
    private int taken;

    Batches(Pass pass, Team team) {
      this.pass = pass;
      this.team = team;
    }

    /** Hands the next batch over, and returns its rows. */
    int read(int mostRows) throws IOException {
      rowsBefore += rows;
      taken = 0;
      try {
        rows = batches.next(mostRows);
        team.run(
            rows == 0 ? 0 : columns.length,
            (j, _) -> columns[j] = pass.places()[j] < 0 ? null : batches.column(j));
      } catch (InvalidDataException e) {
        throw heading.fault(String.valueOf(e.getMessage()));
      }
      Pipeline.run(this, team, null);
      return rows;
    }

    @Override
    public boolean hasMore() {
      return taken < rows;
    }

    @Override
    public Pipeline.Worker worker(int member) {
      return parts.computeIfAbsent(member, _ -> new Part());
    }

    private final class Part implements Pipeline.Worker {
      private final Chunk chunk = new Chunk(pass);
      private int from;
      private int to;

      @Override
      public void take(boolean first) {
        int size =
            Math.clamp(
                Math.ceilDiv(rows, PARTS),
                Math.ceilDiv(LEAST_CELLS, columns.length),
                Math.ceilDiv(MOST_CELLS, columns.length));
        from = taken;
        taken += Math.min(size, rows - from);
        to = taken;
      }

      @Override
      public void work() {
        for (int row = from, count; row < to; row += count) {
          count = chunk.addRows(row - from, to - row);
          for (int j = 0; j < columns.length; j++) {
            CellColumn column = columns[j];
            if (column != null) {
              chunk.put(pass.places()[j], column, row, count);
            }
          }
        }
        chunk.finish();
      }

      @Override
      public void commit() {
        long before = rowsBefore + from;
        chunk.commit((row, reason) -> heading.fault("row " + (before + row + 1) + ": " + reason));
      }
    }
  }
}
