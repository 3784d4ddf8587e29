package org.polytron.io.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.CellRow;
import org.polytron.internal.cells.Decimals;
import org.polytron.internal.cells.Text;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.internal.source.FileDecimals;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.RowParser;

/** Parses a table's records into rows by a plan, and adds their cells to any survey. */
final class CsvParser extends RowParser {
  /** The most spellings that one thread remembers. */
  private static final int KNOWN_CELLS = 1 << 14;

  private final CsvReader reader;
  private final Plan plan;
  private final @Nullable Survey survey;
  private final CellDecoder[] decoders;
  private final CsvCells cells;
  private final int width;
  private final int headerStart;
  private Decimals decimals;

  /** For each of the file's columns, its place among the table's, or -1. */
  private final int[] slots;

  /** The same for the columns that the hot loop may take; a last -1 stops it. */
  private final int[] plainSlots;

  /** Whether a column is looked at, and whether its plain numbers are taken as numbers. */
  private final boolean[] used;

  private final boolean[] numeric;

  private final ChunkCounts counts;
  private boolean seeksMark;
  private final Map<Cell, Cell> known = new HashMap<>();
  private Cell probe = new Cell();

  /** The row at hand: a number, or a category's place, for each of the table's columns. */
  private final double[] row;

  /** Its cells of text, dates and lists. */
  private final String[] texts;

  /** Its features, unless all columns are numbers. */
  private final @Nullable CellRow features;

  /**
   * The columns whose cells the caller wants, their cells in this record, and those of the chunk.
   */
  private final int[] keptColumns;

  private final String[] keptCells;
  private final List<List<String>> kept = new ArrayList<>();

  private int column;
  private @Nullable String label;
  private float weight = 1;

  CsvParser(CsvReader reader, RowsBuilder target) {
    super(reader, target);
    this.reader = reader;
    this.plan = reader.plan;
    this.survey = reader.survey;
    this.decoders = reader.decoders;
    this.cells = reader.cells();
    this.width = plan.head().width;
    List<String> top = plan.head().header.isEmpty() ? List.of() : plan.head().above.cells();
    this.headerStart =
        top.isEmpty() ? -1 : start((top.get(0) + (char) cells.delimiter + "\n").getBytes(UTF_8), 0);
    this.decimals = new FileDecimals(reader.quickMark());
    this.seeksMark = survey != null;
    this.slots = new int[width];
    this.plainSlots = new int[width + 1];
    this.used = new boolean[width];
    this.numeric = new boolean[width];
    this.counts = new ChunkCounts(reader, slots);
    this.row = new double[Math.max(1, decoders.length)];
    this.texts = new String[decoders.length];
    this.features =
        plan.numeric().size() < decoders.length ? new CellRow(new FileDecimals('.')) : null;
    this.keptColumns = reader.keptColumns();
    this.keptCells = new String[keptColumns.length];
    Arrays.fill(slots, -1);
    for (int slot = 0; slot < decoders.length; slot++) {
      slots[plan.features().get(slot)] = slot;
    }
    for (int j = 0; j < width; j++) {
      route(j, survey == null ? Survey.Depth.NONE : survey.depths[j]);
    }
    plainSlots[width] = -1;
    for (int j : keptColumns) {
      plainSlots[j] = -1;
    }
  }

  private void route(int j, Survey.Depth depth) {
    boolean named = j == plan.label() || j == plan.group();
    boolean feature = slots[j] >= 0;
    used[j] = feature || named || j == plan.weight() || depth != Survey.Depth.NONE;
    numeric[j] =
        !named && depth != Survey.Depth.SPELLINGS && !(feature && !decoders[slots[j]].isNumber());
    boolean plain =
        feature
            && numeric[j]
            && depth != Survey.Depth.NUMBERS
            && !decoders[slots[j]].hasNumericMarks();
    plainSlots[j] = plain ? slots[j] : -1;
  }

  /** The first letters of a record's first cell, in any letter case, as a number. */
  private int start(byte[] bytes, int from) {
    int at = from;
    while (bytes[at] == '"' || bytes[at] == ' ') {
      at++;
    }
    int sum = 0;
    for (int stop = at + 4; at < stop && bytes[at] > '"' && bytes[at] != cells.delimiter; at++) {
      sum = 128 * sum + (bytes[at] | 0x20);
    }
    return sum;
  }

  @Override
  protected int parseRecord(Input.Chunk chunk, int from) {
    byte[] bytes = chunk.bytes;
    if (bytes[from] == '#' && bytes[from + 1] == ' ' && plan.head().comments) {
      line++;
      return Text.nextLine(bytes, from, chunk.length);
    }
    long before = records();
    Arrays.fill(keptCells, "");
    try {
      if (!cells.beginRecord(bytes, from, chunk.length)) {
        addEmptyRow(width > 1 && cells.isBlankLine(bytes, chunk.length));
      } else if (headerStart != start(bytes, cells.next) || !skipsHeader(chunk, from)) {
        parseRow(bytes, chunk.length);
      }
    } catch (InvalidDataException e) {
      reject(e);
      cells.abandonRecord(bytes, chunk.length);
    }
    if (keptCells.length > 0 && records() > before) {
      kept.add(List.of(keptCells));
    }
    // Each record of a table with types counts as one line.
    line += reader.input.records == null ? cells.lines : 1;
    return cells.next;
  }

  private boolean skipsHeader(Input.Chunk chunk, int from) {
    if (reader.skipsHeaders && plan.head().isHeaderAgain(cells.rest(chunk.bytes, chunk.length))) {
      reader.headers.incrementAndGet();
      return true;
    }
    cells.beginRecord(chunk.bytes, from, chunk.length);
    return false;
  }

  /**
   * Empty cells are a record to predict. With no label, they are nothing to learn or be scored on.
   */
  private void addEmptyRow(boolean blank) {
    if (blank) {
      return;
    }
    reader.empties.incrementAndGet();
    if (!reader.predicts()) {
      return;
    }
    for (int slot = 0; slot < decoders.length; slot++) {
      row[slot] = decoders[slot].isCategory() ? decoders[slot].category("", false) : Double.NaN;
      texts[slot] = "";
    }
    label = null;
    weight = 1;
    if (plan.group() >= 0) {
      rows.group(0);
    }
    addRow();
  }

  private void parseRow(byte[] bytes, int end) {
    column = 0;
    label = null;
    InvalidDataException fault = null;
    while (!cells.endsRecord && parsePlainNumbers(bytes) < width) {
      cells.scan(bytes, end);
      for (int k = 0; k < keptColumns.length; k++) {
        keptCells[k] = keptColumns[k] == column ? cells.text(bytes) : keptCells[k];
      }
      if (used[column]) {
        InvalidDataException bad = take(bytes);
        fault = fault != null ? fault : bad;
      }
      column++;
    }
    // A cell too many or too few is the cause of whatever else seems wrong in the row.
    cells.endRecord(bytes, end, column);
    if (survey == null) {
      if (fault != null) {
        throw fault;
      }
      addRow();
    } else if (!survey.spoilt.get()) {
      tryRow(survey, fault == null);
    }
  }

  /** The hot loop: takes bare numbers that a delimiter follows, and returns the next column. */
  private int parsePlainNumbers(byte[] bytes) {
    int delimiter = cells.delimiter;
    int at = cells.next;
    int j = column;
    Decimals decimals = this.decimals;
    double[] row = this.row;
    if (delimiter == decimals.mark) {
      return j;
    }
    for (int slot; (slot = plainSlots[j]) >= 0; j++) {
      if (bytes[at] == '0' && bytes[at + 1] == delimiter && delimiter != ' ') {
        // Most cells of most wide tables.
        row[slot] = 0;
        at += 2;
        continue;
      }
      double value = decimals.parse(bytes, at);
      int end = decimals.end;
      if (!(Math.abs(value) <= Limits.MAX_VALUE)
          || bytes[end] != delimiter
          || (delimiter == ' ' && bytes[end + 1] <= ' ')) {
        break;
      }
      if (seeksMark && decimals.scale > 0) {
        noteMark(bytes, at);
      }
      row[slot] = value;
      at = end + 1;
    }
    cells.next = at;
    column = j;
    return j;
  }

  private void noteMark(byte[] bytes, int from) {
    seeksMark = decimals.mayBeGrouped(bytes, from);
    counts.signs.add(decimals.mark, seeksMark);
  }

  /** Takes the cell that has been scanned, and returns its fault if it has one. */
  private @Nullable InvalidDataException take(byte[] bytes) {
    int slot = slots[column];
    if (slot >= 0 && decoders[slot].expands()) {
      return takeText(bytes, slot);
    }
    double value = numeric[column] ? decimals.parse(bytes, cells.from) : Double.NaN;
    boolean plain = decimals.end == cells.to && Math.abs(value) <= Limits.MAX_VALUE;
    InvalidDataException fault = null;
    if (plain && (slot < 0 || !Double.isNaN(decoders[slot].number(value)))) {
      if (seeksMark && decimals.scale > 0 && column != plan.weight()) {
        noteMark(bytes, cells.from);
      }
      counts.addNumber(column, value);
    } else {
      Cell cell = lookUp(bytes);
      value = cell.value;
      fault = cell.fault;
      label = column == plan.label() ? cell.label : label;
      if (column == plan.group()) {
        rows.group(cell.group);
      }
    }
    if (slot >= 0) {
      row[slot] = value;
    } else if (column == plan.weight()) {
      weight = (float) value;
    }
    return fault;
  }

  /** Such cells hardly recur, so only a survey looks them up. */
  private @Nullable InvalidDataException takeText(byte[] bytes, int slot) {
    if (survey != null && survey.depths[column] != Survey.Depth.NONE) {
      Cell cell = lookUp(bytes);
      texts[slot] = cell.text;
      return cell.fault;
    }
    try {
      texts[slot] = cells.text(bytes);
      return null;
    } catch (InvalidDataException e) {
      return located(column, e);
    }
  }

  private InvalidDataException located(int place, InvalidDataException fault) {
    return new InvalidDataException(
        plan.head().names.describe(place) + ": " + fault.getMessage(), fault);
  }

  private Cell lookUp(byte[] bytes) {
    Cell cell = known.get(probe.point(column, bytes, cells));
    if (cell == null) {
      if (known.size() == KNOWN_CELLS) {
        known.clear();
      }
      cell = probe.detach();
      probe = new Cell();
      known.put(cell, cell);
      try {
        cell.text = cells.text(bytes);
        reader.decode(cell, slots[column]);
      } catch (InvalidDataException e) {
        cell.fault = located(column, e);
        if (survey != null
            && cell.text.isEmpty()
            && !cells.isEmpty()
            && reader.options.schema() == null) {
          // No plan can read text in another encoding.
          throw cell.fault;
        }
      }
      decimals =
          decimals.mark == reader.quickMark() ? decimals : new FileDecimals(reader.quickMark());
    }
    counts.addCell(cell);
    return cell;
  }

  /** A row that does not fit the plan may yet fit the one that the whole survey leads to. */
  private void tryRow(Survey watching, boolean sound) {
    for (int slot = 0; features != null && slot < row.length && sound; slot++) {
      sound = row[slot] >= 0 || !decoders[slot].isCategory();
    }
    try {
      if (sound) {
        addRow();
        return;
      }
    } catch (InvalidDataException _) {
      // The last pass names it.
    }
    watching.spoilt.set(true);
  }

  private void addRow() {
    if (features == null) {
      rows.add(row, label, weight);
      return;
    }
    features.count = 0;
    for (int slot = 0; slot < row.length; slot++) {
      if (!decoders[slot].expands()) {
        decoders[slot].add(row[slot], features);
        continue;
      }
      try {
        decoders[slot].expand(texts[slot], features);
      } catch (InvalidDataException e) {
        throw located(plan.features().get(slot), e);
      }
    }
    rows.addAscending(features.indices, features.values, features.count, label, weight);
  }

  @Override
  protected void commit(long linesBefore) {
    counts.handOver();
    kept.forEach(reader.options::keep);
    kept.clear();
    try {
      super.commit(linesBefore);
    } catch (InvalidDataException e) {
      if (survey == null) {
        throw e;
      }
      survey.spoilt.set(true);
    }
  }
}
