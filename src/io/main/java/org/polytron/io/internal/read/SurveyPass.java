package org.polytron.io.internal.read;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.parallel.Team;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.infer.Plan;
import org.polytron.io.internal.source.Pipeline;
import org.polytron.io.internal.source.Places;
import org.polytron.io.internal.table.Chunk;
import org.polytron.io.internal.table.ChunkSink;
import org.polytron.io.internal.table.Commonest;
import org.polytron.io.internal.table.Entries;
import org.polytron.io.internal.table.Look;
import org.polytron.io.internal.table.Pass;
import org.polytron.io.internal.table.Survey;
import org.polytron.io.internal.table.Surveyor;
import org.polytron.io.internal.table.TableSource;

/**
 * A pass that sums up a table's columns, and tries to spare the next one. If the first rows give a
 * plan that is likely to hold, it makes the rows by that. Otherwise it keeps the chunks, while they
 * fit in an eighth of the heap.
 */
final class SurveyPass {
  /** About the room of an entry, beside its characters. */
  private static final int ENTRY_BYTES = 160;

  /** The chunks of one part. */
  private record Part(List<Chunk> chunks, Places places) {}

  private final TableSource source;
  private final Notation notation;
  private final int threads;
  private final Queue<Part> parts = new ArrayDeque<>();
  private final AtomicLong room = new AtomicLong(Runtime.getRuntime().maxMemory() / 8);

  /** What makes the rows; null if nothing does, or once the plan has failed. */
  private volatile @Nullable Featurizer trial;

  /** A pass that makes rows with a featurizer if it is given one, and else may keep the chunks. */
  SurveyPass(
      TableSource source,
      Notation notation,
      int threads,
      @Nullable Featurizer trial,
      boolean keeps) {
    this.source = source;
    this.notation = notation;
    this.threads = threads;
    this.trial = trial;
    room.set(trial == null && keeps ? room.get() : -1);
  }

  /**
   * Returns the glance with the summaries of all rows. Unless it is strict, it overlooks unsound
   * records.
   */
  Survey run(Survey glance, Look[] looks, boolean strict) throws IOException {
    Surveyor surveyor = new Surveyor(glance.marks, looks, strict);
    source.read(
        Pass.of(
            Pass.Rows.FILLED,
            source.heading().names(),
            looks,
            notation,
            threads,
            () -> new Sink(surveyor.sink()),
            null));
    return surveyor.survey(glance);
  }

  /** What has made all rows as a plan would, or null. */
  @Nullable Featurizer madeBy(Plan plan) {
    Featurizer made = trial;
    return made != null && plan.readsLike(made.plan) ? made : null;
  }

  /** Hands the kept chunks over, if they are all there and their numbers were read rightly. */
  boolean replay(Featurizer featurizer) throws IOException {
    if (room.get() < 0
        || (notation != Notation.UNKNOWN && notation.mark != featurizer.notation.mark)) {
      parts.clear();
      return false;
    }
    try (Team team = Pipeline.team(parts.size() > 1 ? threads : 1)) {
      Pipeline.run(new Replay(featurizer), team, null);
    }
    return true;
  }

  private final class Sink implements ChunkSink {
    private final ChunkSink summaries;
    private final Featurizer.@Nullable Sink rows;
    private List<Chunk> chunks = new ArrayList<>();

    Sink(ChunkSink summaries) {
      Featurizer featurizer = trial;
      this.summaries = summaries;
      this.rows = featurizer == null ? null : featurizer.new Sink();
    }

    @Override
    public void accept(Chunk chunk) {
      summaries.accept(chunk);
      if (rows != null && trial != null) {
        rows.accept(chunk);
        if (rows.isSurprised()) {
          trial = null;
        }
      } else if (room.get() >= 0
          && room.addAndGet(-(long) Long.BYTES * chunk.rows * chunk.width) >= 0) {
        chunks.add(new Chunk(chunk));
      }
    }

    @Override
    public void finish() {
      summaries.finish();
      if (rows != null && trial != null) {
        rows.finish();
      } else if (!chunks.isEmpty()) {
        Entries entries = chunks.get(0).entries;
        long bytes = 0;
        for (int entry = 0; entry < entries.size(); entry++) {
          bytes += ENTRY_BYTES + Commonest.length(entries.value(entry));
        }
        room.addAndGet(-bytes);
      }
    }

    @Override
    public void commit(Places places) {
      summaries.commit(places);
      try {
        if (rows != null && trial != null) {
          rows.commit(places);
        }
      } catch (MalformedFileException _) {
        // If the fault stays under the final plan, the last pass names it.
        trial = null;
      }
      parts.add(new Part(chunks, places));
      chunks = new ArrayList<>();
      if (room.get() < 0) {
        parts.clear();
      }
    }
  }

  private final class Replay implements Pipeline.Feed {
    private final Featurizer featurizer;

    Replay(Featurizer featurizer) {
      this.featurizer = featurizer;
    }

    @Override
    public boolean hasMore() {
      return !parts.isEmpty();
    }

    @Override
    public Pipeline.Worker worker(int member) {
      ChunkSink sink = featurizer.new Sink();
      return new Pipeline.Worker() {
        private @Nullable Part part;

        @Override
        public void take(boolean first) {
          part = parts.remove();
        }

        @Override
        public void work() {
          for (Chunk chunk : Objects.requireNonNull(part).chunks()) {
            sink.accept(chunk);
          }
          sink.finish();
        }

        @Override
        public void commit() {
          sink.commit(Objects.requireNonNull(part).places());
        }
      };
    }
  }
}
