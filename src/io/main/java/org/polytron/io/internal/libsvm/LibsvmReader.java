package org.polytron.io.internal.libsvm;

import java.io.IOException;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.RowParser;
import org.polytron.io.internal.source.Text;

/** Reads LIBSVM text. Indices count from 1 unless the training file has an index 0. */
public final class LibsvmReader extends FormatReader {
  private static final int SAMPLE_LINES = 20;
  private static final int SAMPLE_WORDS = 8;

  /** Features from this one on are unknown to the model. */
  final int knownFeatures;

  int base = 1;
  long unknownValues;

  public LibsvmReader(Input input, ReadOptions options) {
    super(input, options);
    checkNeedsNoColumns("LIBSVM");
    knownFeatures = options.schema() == null ? Integer.MAX_VALUE : options.schema().features();
    if (options.schema() instanceof Schema.Indexed indexed) {
      base = indexed.base();
    } else if (options.schema() != null && hasIndexZero(input.head())) {
      base = 0;
    }
  }

  /** Whether the first lines that have more than a label are mostly made of index:value. */
  public static boolean recognises(byte[] head) {
    int votes = 0;
    int lines = 0;
    for (int at = 0; at < head.length && lines < SAMPLE_LINES; ) {
      int vote = vote(head, Text.skipBlanks(head, Text.skipByteOrderMark(head, at)));
      votes += vote;
      lines += Math.abs(vote);
      at = Text.nextLine(head, at, head.length);
    }
    return lines > 0 && votes >= 0;
  }

  /** 1 for a line of pairs, -1 for a line of cells, and 0 for one that could be either. */
  private static int vote(byte[] head, int from) {
    int pairs = 0;
    int others = 0;
    boolean separators = false;
    for (int at = from; !LibsvmParser.endsData(head[at]) && pairs + others < SAMPLE_WORDS; ) {
      int end = LibsvmParser.wordEnd(head, at);
      boolean cells = false;
      for (int i = at; i < end; i++) {
        cells |= head[i] == ',' || head[i] == ';' || head[i] == '|';
      }
      separators |= cells;
      if (!cells && LibsvmParser.isPair(head, at)) {
        pairs++;
      } else if (at > from) {
        others++;
      }
      at = Text.skipBlanks(head, end);
    }
    return pairs > 0 && pairs > others ? 1 : others > 0 || separators ? -1 : 0;
  }

  private static boolean hasIndexZero(byte[] head) {
    boolean comment = false;
    for (int at = 0; at + 1 < head.length; at++) {
      comment = head[at] == '#' || (comment && !Text.isLineEnd(head[at]));
      if (!comment && head[at] == '0' && head[at + 1] == ':' && (at == 0 || head[at - 1] <= ' ')) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Dataset read() throws IOException {
    try {
      return super.read();
    } catch (Surprise indexZero) {
      base = 0;
      input.rewind();
      return super.read();
    }
  }

  /** What to throw on meeting index 0 where indices were taken to count from 1. */
  RuntimeException indexZero() {
    if (options.schema() == null) {
      return new Surprise();
    }
    return new InvalidDataException(
        "found index 0, but the model's features count from 1; add 1 to each index of this file");
  }

  boolean dropsUnknown() {
    return options.schema() != null;
  }

  @Override
  public int lastRecordEnd(byte[] bytes, int length) {
    return Text.lastLineEnd(bytes, 0, length);
  }

  @Override
  public RowParser parser(RowsBuilder target) {
    return new LibsvmParser(this, target);
  }

  @Override
  public Schema schema(int features) {
    return new Schema.Indexed(features, base);
  }

  @Override
  public void checkTrainable(Dataset data) {
    if (data.features() == 0) {
      throw input.fault(0, "no line has an index:value pair, so there are no features");
    }
    super.checkTrainable(data);
  }

  @Override
  public void conclude(long rows) {
    if (!(options.schema() instanceof Schema.Indexed) && (base == 0 || options.schema() != null)) {
      note("index " + base + " is taken as the first feature");
    }
    if (unknownValues > 0) {
      note(
          "ignored "
              + Text.count(unknownValues, "value")
              + " of features beyond the model's "
              + knownFeatures);
    }
  }
}
