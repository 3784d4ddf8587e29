package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.polytron.internal.cells.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;

/**
 * Where a later file of one data set has the first file's columns.
 *
 * @param places for each of the first file's columns, this one's; -1 for an empty one at the end
 */
record LaterFile(TableHead head, int[] places) {
  /**
   * Refuses a file that has other columns. One that starts with numbers, and none of their names,
   * has no header.
   */
  static LaterFile of(Input input, ReadOptions options, TableHead first) {
    CsvSample sample = CsvSample.of(input, input.head(), options);
    if (sample.delimiter != first.sample.delimiter && sample.width != first.sample.width) {
      sample = new CsvSample(input, input.head(), (char) first.sample.delimiter, options.quotes());
    }
    List<String> names = first.names.list.subList(0, lastNamed(first));
    for (int row = 0;
        row <= sample.firstFull() && row < sample.rows.size() && !names.isEmpty();
        row++) {
      TableHead head =
          TableHead.below(sample, row, Math.max(sample.rows.get(row).reach(), sample.width));
      List<String> lacking = new ArrayList<>(names);
      lacking.removeIf(name -> head.names.named(name) >= 0);
      if (lacking.isEmpty() && lastNamed(head) == names.size()) {
        return new LaterFile(head, first.names.list.stream().mapToInt(head.names::named).toArray());
      } else if (row == sample.firstFull()
          && (lacking.size() < names.size()
              || input.records != null
              || head.above.numbers(head.width) == 0)) {
        List<String> extra = new ArrayList<>(head.names.list);
        extra.removeIf(name -> first.names.named(name) >= 0);
        throw input.fault(
            head.above.line(),
            "its columns are not the first file's"
                + (lacking.isEmpty() ? "" : "; it lacks " + Text.quoted(lacking))
                + (extra.isEmpty() ? "" : "; it adds " + Text.quoted(extra)));
      }
    }
    return new LaterFile(
        TableHead.headerless(sample, first.width), IntStream.range(0, first.width).toArray());
  }

  /** The columns up to the last that has a name. */
  private static int lastNamed(TableHead head) {
    return new CsvSample.Row(head.header, 0, 0, 0).reach();
  }
}
