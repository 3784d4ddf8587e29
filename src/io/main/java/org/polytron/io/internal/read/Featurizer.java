package org.polytron.io.internal.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.infer.Plan;
import org.polytron.io.internal.source.FileDecimals;
import org.polytron.io.internal.source.Places;
import org.polytron.io.internal.source.RowCollector;
import org.polytron.io.internal.table.Chunk;
import org.polytron.io.internal.table.ChunkSink;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Look;
import org.polytron.io.internal.table.Names;

/** Makes rows of features of one pass's chunks, by a plan. */
final class Featurizer {
  /** The most features of one part's recurring cells that a thread remembers. */
  private static final int REMEMBERED = 1 << 16;

  final Plan plan;
  final Notation notation;
  final CellDecoder[] decoders;

  /** For each feature column, its missing numbers, or else its cells that training never saw. */
  final long[] gaps;

  private final ReadOptions options;
  private final Names names;
  private final RowCollector target;

  /** The source's columns: those of the features, and those whose cells the caller wants. */
  private final int[] columns;

  private final int[] kept;

  /** For each feature column, its feature if a number is that as it stands; else -1. */
  private final int[] plain;

  Featurizer(
      Plan plan, Notation notation, Heading heading, ReadOptions options, RowCollector target) {
    this.plan = plan;
    this.notation = notation;
    this.decoders = CellDecoder.of(plan.table(), notation);
    this.gaps = new long[decoders.length];
    this.options = options;
    this.names = heading.names();
    this.target = target;
    this.columns = new int[decoders.length];
    this.plain = new int[decoders.length];

    for (int c = 0; c < columns.length; c++) {
      columns[c] = plan.features().get(c);
      plain[c] = decoders[c].takesPlainNumbers ? decoders[c].firstFeature : -1;
    }
    this.kept = new int[options.schema() == null ? 0 : options.kept().size()];
    for (int k = 0; k < kept.length; k++) {
      kept[k] = keptColumn(heading, options.kept().get(k));
    }
  }

  private int keptColumn(Heading heading, String name) {
    int column = names.find(name);
    // Without a header, the columns have the training file's names.
    if (column < 0 && !heading.named() && plan.table().header().size() == heading.width()) {
      column = plan.table().header().indexOf(name);
    }
    if (column < 0) {
      throw heading.fault(
          "there is no column "
              + Text.quote(name)
              + " to keep; the columns are "
              + Text.quoted(names.list));
    }
    return column;
  }

  /** What a pass must deliver of each of the source's columns. */
  Look[] looks() {
    Look[] looks = new Look[names.list.size()];
    Arrays.fill(looks, Look.NONE);
    for (int c = 0; c < columns.length; c++) {
      looks[columns[c]] = decoders[c].column.isNumber() ? Look.CELLS : Look.SPELLINGS;
    }
    if (plan.weight() >= 0) {
      looks[plan.weight()] = Look.CELLS;
    }
    for (int column : new int[] {plan.label(), plan.group()}) {
      if (column >= 0) {
        looks[column] = Look.SPELLINGS;
      }
    }
    for (int column : kept) {
      looks[column] = Look.SPELLINGS;
    }
    return looks;
  }

  /** Whether the rows are to be predicted, and so each record counts. */
  boolean predicts() {
    return options.schema() != null && !options.labelsRequired();
  }

  /** One thread's share. */
  final class Sink implements ChunkSink {
    private final RowCollector.Fork fork = target.new Fork();
    private final CellRow row = new CellRow(new FileDecimals('.'));
    private final RowRoles roles = new RowRoles(plan, notation, options, predicts());
    private final long[] ownGaps = new long[gaps.length];
    private final List<List<String>> keptCells = new ArrayList<>();

    /** The features of recurring cells, one after another. */
    private final CellRow memory = new CellRow(row.decimals);

    /**
     * For each column's missing cell and then each entry: where its features start in the memory,
     * and where they end, plus 1 and negated if it is a gap; or 0 if they are not there.
     */
    private int[] spans = new int[0];

    private boolean metUnseen;

    /** Whether a row has had a fault, or a value that the plan does not know. */
    boolean isSurprised() {
      return metUnseen || fork.hasFailed();
    }

    @Override
    public void accept(Chunk chunk) {
      if (spans.length < 2 * (columns.length + chunk.entries.size())) {
        spans = Arrays.copyOf(spans, 2 * (columns.length + 2 * chunk.entries.size()));
      }
      for (int r = 0; r < chunk.rows && !fork.hasFailed(); r++) {
        String fault = chunk.fault(r);
        try {
          if (fault == null && !addRow(chunk, r * chunk.width)) {
            continue;
          }
        } catch (InvalidDataException e) {
          fault = String.valueOf(e.getMessage());
        }
        if (fault != null) {
          fork.reject(chunk.lines[r], fault);
        }
        keep(chunk, r * chunk.width);
      }
    }

    private void keep(Chunk chunk, int at) {
      if (kept.length > 0) {
        String[] cells = new String[kept.length];
        Arrays.setAll(cells, k -> Cells.spell(chunk.value(chunk.cells[at + kept[k]])));
        keptCells.add(List.of(cells));
      }
    }

    /** Returns false for a row of empty cells, which is nothing to learn or be scored on. */
    private boolean addRow(Chunk chunk, int at) {
      if (plan.label() >= 0
          && chunk.cells[at + plan.label()] == Chunk.MISSING
          && !predicts()
          && isEmpty(chunk, at)) {
        return false;
      }
      row.count = 0;
      row.reserve(columns.length);
      for (int c = addNumbers(chunk.cells, at, 0);
          c < columns.length;
          c = addNumbers(chunk.cells, at, c + 1)) {
        addOther(chunk, chunk.cells[at + columns[c]], c);
      }
      roles.read(chunk, at, names);
      if (plan.group() >= 0) {
        fork.rows.group(roles.group);
      }
      fork.rows.addAscending(row.indices, row.values, row.count, roles.label, roles.weight);
      return true;
    }

    private boolean isEmpty(Chunk chunk, int at) {
      return IntStream.of(columns).allMatch(column -> chunk.cells[at + column] == Chunk.MISSING);
    }

    /** The hot loop: takes plain numbers from a feature column on, and returns the next one. */
    private int addNumbers(long[] cells, int at, int from) {
      int[] indices = row.indices;
      double[] values = row.values;
      int count = row.count;
      int c = from;
      for (; c < plain.length; c++) {
        long cell = cells[at + columns[c]];
        if (plain[c] < 0 || !Chunk.isNumber(cell)) {
          break;
        }
        indices[count] = plain[c];
        values[count] = Double.longBitsToDouble(cell);
        count += (int) (-(cell & Long.MAX_VALUE) >>> 63);
      }
      row.count = count;
      return c;
    }

    private void addOther(Chunk chunk, long cell, int c) {
      int span =
          Chunk.isNumber(cell)
              ? -1
              : 2 * (cell == Chunk.MISSING ? c : columns.length + Chunk.entry(cell));
      int end = span < 0 ? 0 : spans[span + 1];
      if (end == 0) {
        decode(chunk, cell, c, span);
      } else {
        ownGaps[c] += end >>> 31;
        row.add(memory, spans[span], Math.abs(end) - 1);
      }
      row.reserve(columns.length - c);
    }

    private void decode(Chunk chunk, long cell, int c, int span) {
      int entry = span < 0 ? -1 : Chunk.entry(cell);
      int start = row.count;
      CellDecoder.Outcome outcome;
      try {
        outcome =
            decoders[c].add(chunk.value(cell), entry >= 0 && chunk.entries.isQuoted(entry), row);
      } catch (InvalidDataException e) {
        throw new InvalidDataException(names.describe(columns[c]) + ": " + e.getMessage(), e);
      }
      boolean number = decoders[c].column.isNumber();
      boolean gap = outcome == (number ? CellDecoder.Outcome.MISSING : CellDecoder.Outcome.UNSEEN);
      ownGaps[c] += gap ? 1 : 0;
      metUnseen |= gap && !number;
      if (span >= 0 && (entry < 0 || chunk.entries.count(entry) > 1) && memory.count < REMEMBERED) {
        spans[span] = memory.count;
        memory.add(row, start, row.count);
        spans[span + 1] = gap ? -1 - memory.count : 1 + memory.count;
      }
    }

    @Override
    public void finish() {
      fork.rows.flush();
      Arrays.fill(spans, 0);
      memory.count = 0;
      roles.forget();
    }

    @Override
    public void commit(Places places) {
      for (int c = 0; c < gaps.length; c++) {
        gaps[c] += ownGaps[c];
        ownGaps[c] = 0;
      }
      keptCells.forEach(options::keep);
      keptCells.clear();
      fork.commit(places);
    }
  }
}
