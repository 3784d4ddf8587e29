package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.CellDecoder;

/**
 * What one thread has counted in its chunk of a table, until that is added to the counts that all
 * threads share.
 */
final class ChunkCounts {
  final DecimalSigns signs = new DecimalSigns();

  private final CsvReader reader;
  private final @Nullable Survey survey;

  /** For each of the file's columns, its place among the table's, or -1. */
  private final int[] slots;

  /** The plain numbers of each column whose numbers the survey asks for. */
  private final double[] @Nullable [] numbers;

  private final int[] numberCounts;
  private final List<Cell> cells = new ArrayList<>();

  ChunkCounts(CsvReader reader, int[] slots) {
    this.reader = reader;
    this.survey = reader.survey;
    this.slots = slots;
    this.numbers = new double[slots.length][];
    this.numberCounts = new int[slots.length];
    for (int j = 0; survey != null && j < slots.length; j++) {
      numbers[j] = survey.depths[j] == Survey.Depth.NUMBERS ? new double[0] : null;
    }
  }

  void addNumber(int column, double value) {
    double[] seen = numbers[column];
    if (seen != null) {
      int at = numberCounts[column]++;
      numbers[column] = seen = at < seen.length ? seen : Arrays.copyOf(seen, 2 * at + 16);
      seen[at] = value;
    }
  }

  void addCell(Cell cell) {
    if (cell.count++ == 0) {
      cells.add(cell);
    }
  }

  void handOver() {
    for (Cell cell : cells) {
      if (isGap(cell)) {
        reader.gaps[slots[cell.column]] += cell.count;
      }
      if (survey != null && survey.depths[cell.column] != Survey.Depth.NONE) {
        survey.tallies[cell.column].add(cell.text, cell.quoted, cell.count);
      }
      cell.count = 0;
    }
    cells.clear();
    if (survey != null) {
      handOverColumns(survey);
    }
  }

  /** Whether it is a missing number, or of no known category. */
  private boolean isGap(Cell cell) {
    if (slots[cell.column] < 0 || cell.fault != null) {
      return false;
    }
    CellDecoder decoder = reader.decoders[slots[cell.column]];
    return decoder.isCategory() ? cell.value < 0 : Double.isNaN(cell.value);
  }

  private void handOverColumns(Survey whole) {
    for (int j = 0; j < slots.length; j++) {
      double[] seen = numbers[j];
      if (seen != null) {
        whole.tallies[j].add(seen, numberCounts[j]);
        numberCounts[j] = 0;
      }
      if (whole.depths[j] != Survey.Depth.NONE) {
        whole.tallies[j].trim();
      }
    }
    whole.signs.add(signs);
  }
}
