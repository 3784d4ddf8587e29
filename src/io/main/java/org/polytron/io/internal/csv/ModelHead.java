package org.polytron.io.internal.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Notation;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.infer.LabelChoice;
import org.polytron.io.internal.infer.ModelMatch;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.Names;

/**
 * Finds the dialect and the header of a file for a model. What training decided holds, unless an
 * option or the file itself plainly says otherwise.
 */
final class ModelHead {
  private final Input input;
  private final ReadOptions options;
  private final ModelMatch match;
  private final Schema.Table table;
  private final CellDecoder[] decoders;

  ModelHead(Input input, ReadOptions options, Schema.Table model) {
    this.input = input;
    this.options = options;
    this.match = new ModelMatch(model, options);
    this.table = match.table();
    this.decoders = CellDecoder.of(table);
  }

  TableHead find(byte[] bytes) {
    CsvSample guessed = CsvSample.of(input, bytes, options);
    char usual = table.layout().delimiter();
    boolean fixed = CsvSample.named(bytes, options) != null;
    CsvSample trained =
        fixed || usual == guessed.delimiter
            ? guessed
            : new CsvSample(input, bytes, usual, options.quotes());
    boolean mayBeNamed = table.layout().header() && !Boolean.FALSE.equals(options.header());
    TableHead head = mayBeNamed ? named(trained) : null;
    TableHead other = mayBeNamed && guessed != trained ? named(guessed) : null;
    head = better(head, other);
    if (head != null && head.width == 1 && !fixed && head.above.cells().size() == 1) {
      // A lone column has no delimiter, so a comma in it is a decimal mark or part of its text.
      other = named(new CsvSample(input, bytes, '\t', options.quotes()));
      head = other != null ? other : head;
    }
    if (head == null) {
      TableHead one = headerless(trained);
      TableHead two = guessed == trained ? one : headerless(guessed);
      head = withAnyHeader(fitting(two, two.rows) > fitting(one, one.rows) ? two : one);
    }
    return head;
  }

  /** The table below a row that names all the model's columns, if one of the top rows does. */
  private @Nullable TableHead named(CsvSample sample) {
    int full = sample.firstFull();
    TableHead best = null;
    for (int i = Math.min(full, sample.rows.size() - 1); i >= 0; i--) {
      best = better(best, named(sample, i));
    }
    return sample.hasWideTitle() ? better(best, named(sample, full + 1)) : best;
  }

  /** The header that has more of the training file's names, or else the first. */
  private @Nullable TableHead better(@Nullable TableHead one, @Nullable TableHead other) {
    return one == null || (other != null && known(other) > known(one)) ? other : one;
  }

  private int known(TableHead head) {
    int known = 0;
    for (String name : table.header()) {
      known += head.names.named(name) >= 0 ? 1 : 0;
    }
    return known;
  }

  private @Nullable TableHead named(CsvSample sample, int row) {
    int size = sample.rows.get(row).cells().size();
    if (size + 1 < decoders.length) {
      return null;
    }
    boolean rowNames = size > 1 && size == sample.width - 1 && hasRowNames(sample, row);
    int width =
        rowNames ? size + 1 : Math.max(sample.rows.get(row).reach(), Math.min(size, sample.width));
    TableHead head = TableHead.below(sample, row, width);
    return match.lacking(head.names).isEmpty() ? head : null;
  }

  /** R writes no name over its first column, which holds the rows' names. */
  private boolean hasRowNames(CsvSample sample, int row) {
    return table.header().indexOf(Names.unnamed(0)) == 0
        || TableHead.below(sample, row, sample.width).summary(0, List.of()).numbersRows();
  }

  /** Empty cells at the end of each line are columns if the model has a place for them. */
  private TableHead headerless(CsvSample sample) {
    if (sample.rows.isEmpty()) {
      return TableHead.headerless(
          sample, table.columns().size() + (options.labelsRequired() ? 1 : 0));
    }
    TableHead head = TableHead.headerless(sample, sample.usual);
    for (int width = sample.usual - 1;
        width >= sample.width && match.byPlace(head.heading) == null;
        width = Math.min(width - 1, table.header().size())) {
      head = TableHead.headerless(sample, width);
    }
    return head;
  }

  /** The cells that are numbers or known categories where they should be; -1 if no places fit. */
  private int fitting(TableHead head, List<List<String>> rows) {
    Names names = match.byPlace(head.heading);
    int count = names == null ? -1 : 0;
    for (int c = 0; names != null && c < decoders.length; c++) {
      int j = names.named(table.columns().get(c).name());
      for (List<String> row : rows) {
        String cell = j < 0 ? "" : row.get(j);
        count += decoders[c].fits(cell) ? 1 : 0;
      }
    }
    return count;
  }

  /** The same table, or the one below its first row if that is a header with other names. */
  private TableHead withAnyHeader(TableHead head) {
    CsvSample sample = head.sample;
    if (Boolean.FALSE.equals(options.header()) || sample.rows.isEmpty()) {
      return head;
    }
    TableHead below = TableHead.below(sample, sample.firstFull(), head.width);
    Names places = match.byPlace(head.heading);
    int known = 0;
    int words = 0;
    boolean label = false;
    boolean allWords = true;
    for (String cell : below.header) {
      boolean word = !Notation.isMissingNumber(cell) && Notation.readings(cell) == 0;
      known += word && table.header().contains(cell) ? 1 : 0;
      allWords &= word;
      label |= LabelChoice.isLabelName(cell);
    }
    for (int c = 0; places != null && c < decoders.length; c++) {
      int j = places.named(table.columns().get(c).name());
      boolean filled = j >= 0 && !decoders[c].isMissing(below.header.get(j));
      allWords &= filled;
      words += filled && (table.layout().header() || decoders[c].column.isNumber()) ? 1 : 0;
    }
    int fitting = fitting(head, List.of(below.header));
    boolean header =
        table.layout().header()
            ? known >= Math.max(1, fitting)
                || (fitting == 0 && words > 0)
                || (fitting < 0 && below.above.numbers(head.width) == 0)
            : fitting == 0 && (words > 1 || (label && allWords));
    return header || options.header() != null ? below : head;
  }
}
