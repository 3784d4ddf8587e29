package org.polytron.parquet.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.Field;

/** Goes through the values of one stored column, with their levels. */
final class Leaf {
  /** The values that are decoded at a time. */
  private static final int BLOCK = 1 << 10;

  private final Node node;
  private final ParquetValues meaning;

  /** For a list, the definition level from which it has an item; else 0. */
  private final int itemLevel;

  private @Nullable Pages pages;
  private @Nullable Page page;
  private CellColumn dictionary = new CellColumn();

  /** The values that are yet to be decoded: of the row group, and of the page. */
  private long groupLeft;

  private int pageLeft;

  private int[] definitions = new int[0];
  private int[] repetitions = new int[0];

  /** For lists: the values that have been decoded, their number, and the place of the next. */
  private final CellColumn block = new CellColumn();

  private int blockSize;
  private int next;
  private double[] items = new double[0];

  private record Page(PackedInts repetitions, PackedInts definitions, PageValues values) {}

  Leaf(Node node, ParquetValues meaning, int itemLevel) {
    this.node = node;
    this.meaning = meaning;
    this.itemLevel = itemLevel;
  }

  boolean isList() {
    return itemLevel > 0;
  }

  /** Moves to a row group, and returns the number of its values. */
  long open(FileChannel file, RowGroup group) {
    ColumnMetaData column =
        requireNonNull(requireNonNull(group.getColumns()).get(node.leaf).getMeta_data());
    pages = pages != null ? pages : new Pages(file);
    pages.open(column);
    groupLeft = column.getNum_values();
    pageLeft = 0;
    blockSize = 0;
    next = 0;
    if (isList() ? groupLeft < group.getNum_rows() : groupLeft != group.getNum_rows()) {
      throw new IllegalStateException("a column and its row group differ in length");
    }
    return groupLeft;
  }

  /** Reads a value for each of the next rows, which are missing so far. */
  void readValues(CellColumn out, int rows) throws IOException {
    for (int row = 0; row < rows; ) {
      row += decode(out, row, Math.min(BLOCK, rows - row));
    }
  }

  /** The next row's values, as an array of numbers or else a list; null if it has none. */
  @Nullable Object readList() throws IOException {
    if (!hasNext()) {
      throw new IOException("a column ends before its rows do");
    }
    if (definitions[next] < (isList() ? itemLevel : node.definition)) {
      next++;
      return null;
    }
    List<@Nullable Object> cells = new ArrayList<>(0);
    int count = 0;
    do {
      Object cell = block.other(next);
      if (meaning.type != Field.Type.NUMBER) {
        cells.add(cell);
      } else {
        items = count < items.length ? items : Arrays.copyOf(items, 2 * count + 16);
        // A number too long for a double has come as its digits.
        items[count++] =
            cell instanceof String digits && !digits.isEmpty()
                ? Double.parseDouble(digits)
                : block.number(next);
      }
      next++;
    } while (hasNext() && repetitions[next] > 0);
    return count > 0 ? Arrays.copyOf(items, count) : cells;
  }

  private boolean hasNext() throws IOException {
    if (next == blockSize && groupLeft > 0) {
      block.clear(BLOCK);
      blockSize = decode(block, 0, BLOCK);
      next = 0;
    }
    return next < blockSize;
  }

  /** Decodes up to so many values of one page to the rows from one on, and returns their number. */
  private int decode(CellColumn out, int row, int most) throws IOException {
    while (pageLeft == 0) {
      nextPage(requireNonNull(pages));
    }
    Page from = requireNonNull(page);
    int count = Math.min(most, pageLeft);
    pageLeft -= count;
    groupLeft -= count;
    if (definitions.length < count) {
      definitions = new int[most];
      repetitions = new int[most];
    }
    from.definitions.read(definitions, count);
    if (isList()) {
      from.repetitions.read(repetitions, count);
    }
    for (int start = 0, end; start < count; start = end + 1) {
      end = endOfRun(start, count);
      from.values.read(out, row + start, row + end);
    }
    return count;
  }

  /** The next value that is absent. */
  private int endOfRun(int start, int count) {
    int end = start;
    while (end < count && definitions[end] == node.definition) {
      end++;
    }
    return end;
  }

  private void nextPage(Pages all) throws IOException {
    all.next();
    ByteBuffer body = all.body;
    switch (requireNonNull(all.header.getType())) {
      case DICTIONARY_PAGE -> {
        int size =
            Objects.checkIndex(
                requireNonNull(all.header.getDictionary_page_header()).getNum_values(),
                Math.max(body.remaining(), Byte.SIZE) + 1);
        dictionary = new CellColumn(new double[size]);
        values(Encoding.PLAIN, body).read(dictionary, 0, size);
      }
      case DATA_PAGE -> {
        DataPageHeader header = requireNonNull(all.header.getData_page_header());
        pageLeft = header.getNum_values();
        page =
            new Page(
                firstLevels(
                    body, requireNonNull(header.getRepetition_level_encoding()), node.repetition),
                firstLevels(
                    body, requireNonNull(header.getDefinition_level_encoding()), node.definition),
                values(requireNonNull(header.getEncoding()), body));
      }
      case DATA_PAGE_V2 -> {
        DataPageHeaderV2 header = requireNonNull(all.header.getData_page_header_v2());
        pageLeft = header.getNum_values();
        page =
            new Page(
                PackedInts.levels(
                    all.levels, header.getRepetition_levels_byte_length(), node.repetition),
                PackedInts.levels(
                    all.levels, header.getDefinition_levels_byte_length(), node.definition),
                values(requireNonNull(header.getEncoding()), body));
      }
      default -> { // An index has no values.
      }
    }
    if (pageLeft < 0 || pageLeft > groupLeft) {
      throw new IOException("a page has more values than its column");
    }
  }

  /** In the first kind of data page, levels follow their length, unless there is only one. */
  private static PackedInts firstLevels(ByteBuffer body, Encoding encoding, int highest)
      throws IOException {
    if (highest > 0 && encoding != Encoding.RLE) {
      throw new IOException("levels in the encoding " + encoding);
    }
    return PackedInts.levels(body, highest == 0 ? 0 : body.getInt(), highest);
  }

  private PageValues values(Encoding encoding, ByteBuffer body) throws IOException {
    return new PageValues(node.element, meaning, encoding, body, dictionary);
  }
}
