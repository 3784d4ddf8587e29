package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.cells.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;

/**
 * Finds a model's columns in a later file. What training decided holds, unless an option or the
 * file itself plainly says otherwise.
 */
final class ModelMatch {
  private final Input input;
  private final ReadOptions options;
  private final Schema.Table table;
  private final CellDecoder[] decoders;

  ModelMatch(Input input, ReadOptions options, Schema.Table table) {
    this.input = input;
    this.options = options;
    this.table = table;
    this.decoders = CellDecoder.of(table);
  }

  Plan plan(byte[] bytes) {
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
    return match(head);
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
    return lacking(head.names).isEmpty() ? head : null;
  }

  /** R writes no name over its first column, which holds the rows' names. */
  private boolean hasRowNames(CsvSample sample, int row) {
    return table.header().indexOf(Names.unnamed(0)) == 0
        || TableHead.below(sample, row, sample.width)
            .tally(0, new Tally(List.of(), false))
            .isCounter();
  }

  private List<String> lacking(Names names) {
    List<String> lacking = new ArrayList<>();
    Set<Integer> used = new HashSet<>(List.of(-1));
    for (Schema.Column column : table.columns()) {
      if (!used.add(names.named(column.name()))) {
        lacking.add(column.name());
      }
    }
    return lacking;
  }

  /** Empty cells at the end of each line are columns if the model has a place for them. */
  private TableHead headerless(CsvSample sample) {
    if (sample.rows.isEmpty()) {
      return TableHead.headerless(
          sample, table.columns().size() + (options.labelsRequired() ? 1 : 0));
    }
    TableHead head = TableHead.headerless(sample, sample.usual);
    for (int width = sample.usual - 1;
        width >= sample.width && byPlace(head) == null;
        width = Math.min(width - 1, table.header().size())) {
      head = TableHead.headerless(sample, width);
    }
    return head;
  }

  /** The cells that are numbers or known categories where they should be; -1 if no places fit. */
  private int fitting(TableHead head, List<List<String>> rows) {
    Names names = byPlace(head);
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
    Names places = byPlace(head);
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
      words += filled && (table.layout().header() || decoders[c].isNumber()) ? 1 : 0;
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

  private Plan match(TableHead head) {
    boolean named = table.layout().header() && !head.header.isEmpty();
    Names names = named ? head.names : byPlace(head);
    if (names == null) {
      throw input.fault(
          0,
          "the table's "
              + Text.count(head.width, "column")
              + " cannot be matched by name or by place to the training data's "
              + table.header().size()
              + ": "
              + Text.quoted(table.header())
              + (table.layout().header() ? "; give it a header, or" : ";")
              + " drop columns with --ignore");
    }
    if (!lacking(names).isEmpty()) {
      throw input.fault(
          named ? head.above.line() : 0,
          (lacking(names).size() == decoders.length
                  ? "if this row is data, give --no-header; "
                  : "")
              + "the model needs columns that the header lacks: "
              + Text.quoted(lacking(names)));
    }
    List<Integer> features = new ArrayList<>();
    Set<Integer> others = new TreeSet<>();
    for (int j = 0; j < head.width; j++) {
      others.add(j);
    }
    for (Schema.Column column : table.columns()) {
      features.add(take(others, names.named(column.name())));
    }
    if (named && options.label() != null && features.contains(names.named(options.label()))) {
      throw input.fault(0, Text.quote(options.label()) + " is a feature, and cannot be the label");
    }
    int label = take(others, names.find(options.label()));
    label = label >= 0 || table.label() == null ? label : take(others, names.named(table.label()));
    int weight = take(others, names.find(options.weight()));
    int group = take(others, names.find(options.group()));
    if (label < 0 && options.labelsRequired()) {
      label = take(others, LabelChoice.byName(input, head, List.copyOf(others)));
      if (label < 0) {
        String wanted = options.label() != null ? options.label() : table.label();
        throw input.fault(
            0,
            "there is no label column"
                + (wanted == null ? "" : " " + Text.quote(wanted))
                + LabelChoice.ASK);
      }
    }
    List<String> notes = new ArrayList<>();
    CsvReader.noteIgnored(head, others, notes);
    return new Plan(head, table, features, label, weight, group, false, notes);
  }

  private static int take(Set<Integer> free, int column) {
    return free.remove(column) ? column : -1;
  }

  /**
   * The training file's names for this file's columns, if one way fits. Options may set some aside.
   */
  private @Nullable Names byPlace(TableHead head) {
    Set<Integer> aside = new TreeSet<>();
    for (String column : options.ignored()) {
      aside.add(head.names.find(column));
    }
    int given = head.names.find(options.label());
    aside.add(given);
    aside.remove(-1);
    List<String> names = layout(head.width - aside.size(), given >= 0);
    if (names == null) {
      // The options may be the training file's, and name columns that this one lacks.
      names = layout(head.width, false);
      return names == null || (given >= 0 && !names.get(given).equals(table.label()))
          ? null
          : new Names(names);
    }
    for (int column : aside) {
      names.add(column, column == given && table.label() != null ? table.label() : "set aside");
    }
    return new Names(names);
  }

  /** The one way to have this many of the training file's columns: with or without those unused. */
  private @Nullable List<String> layout(int width, boolean labelAside) {
    Set<String> unused = new HashSet<>(table.ignored());
    Set<List<String>> fitting = new HashSet<>();
    for (int form = 0; form < 4; form++) {
      boolean withUnused = form % 2 == 0;
      boolean withLabel = form < 2;
      List<String> names = new ArrayList<>();
      for (String name : table.header()) {
        if (name.equals(table.label()) ? withLabel : withUnused || !unused.contains(name)) {
          names.add(name);
        }
      }
      boolean allowed = withLabel ? !labelAside : labelAside || !options.labelsRequired();
      if (allowed && names.size() == width) {
        fitting.add(names);
      }
    }
    return fitting.size() == 1 ? fitting.iterator().next() : null;
  }
}
