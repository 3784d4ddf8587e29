package org.polytron.io.internal.csv;

import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.table.Heading;

/** Finds the header of a later file of one data set. */
final class LaterHead {
  private LaterHead() {}

  /** A file that starts with numbers, and with none of the first file's names, has no header. */
  static TableHead find(Input input, ReadOptions options, Heading first) {
    CsvSample sample = CsvSample.of(input, input.head(), options);
    if (sample.delimiter != first.delimiter() && sample.width != first.width()) {
      sample = new CsvSample(input, input.head(), first.delimiter(), options.quotes());
    }
    for (int row = 0;
        row <= sample.firstFull() && row < sample.rows.size() && first.named();
        row++) {
      TableHead head =
          TableHead.below(sample, row, Math.max(sample.rows.get(row).reach(), sample.width));
      int lacking = first.lackingIn(head.heading).size();
      if (lacking == 0
          || (row == sample.firstFull()
              && (lacking < first.namedWidth() || head.above.numbers(head.width) == 0))) {
        return head;
      }
    }
    return TableHead.headerless(sample, first.width());
  }
}
