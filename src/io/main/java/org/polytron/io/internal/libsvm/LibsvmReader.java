package org.polytron.io.internal.libsvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.InputFiles;
import org.polytron.io.internal.source.RecordFeed;
import org.polytron.io.internal.source.RowCollector;

/** Reads LIBSVM text. Indices count from 1 unless the training file has an index 0. */
public final class LibsvmReader extends FormatReader {
  private static final int SAMPLE_LINES = 20;
  private static final int SAMPLE_WORDS = 8;

  /** Thrown by a parser at the first index 0 of training data. */
  private static final class CountsFromZero extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Features from this one on are unknown to the model. */
  final int knownFeatures;

  /** Whether the lines have no labels, so that an empty one is a row of zeros. */
  final boolean unlabelled;

  int base;
  long unknownValues;

  private final InputFiles inputs;

  public LibsvmReader(InputFiles inputs, ReadOptions options) {
    super(inputs.first().source.name(), options);
    this.inputs = inputs;
    Input input = inputs.first();
    checkNeedsNoColumns("LIBSVM");
    knownFeatures = options.schema() == null ? Integer.MAX_VALUE : options.schema().features();
    if (options.indexBase() != null) {
      base = options.indexBase();
    } else if (options.schema() instanceof Schema.Indexed indexed) {
      base = indexed.base();
    } else {
      base = options.schema() != null && hasIndexZero(input.head()) ? 0 : 1;
    }
    unlabelled = !options.labelsRequired() && startsWithPair(input.head());
  }

  private static boolean hasIndexZero(byte[] head) {
    return Pattern.compile("(?m)^([^#\r\n]*[ \t])?0:").matcher(new String(head, ISO_8859_1)).find();
  }

  private static boolean startsWithPair(byte[] head) {
    for (int at = 0; at < head.length; at = Text.nextLine(head, at, head.length)) {
      int first = Text.skipBlanks(head, at);
      if (!LibsvmParser.endsData(head[first])) {
        return LibsvmParser.isPair(head, first);
      }
    }
    return true;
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

  @Override
  public Dataset read() throws IOException {
    try {
      return super.read();
    } catch (CountsFromZero _) {
      base = 0;

      return super.read();
    }
  }

  /**
   * Meets index 0 where indices were taken to count from 1. If the model was trained so, this is a
   * feature that its training data never had; no other column moves for it.
   */
  void meetIndexZero() {
    if (options.indexBase() != null) {
      throw new InvalidDataException("found index 0, and --index-base is 1");
    } else if (options.schema() == null) {
      throw new CountsFromZero();
    } else if (!knowsBase()) {
      throw new InvalidDataException(
          "found index 0, and the model does not know how indices count; if 0 is its first feature,"
              + " give --index-base 0");
    }
  }

  /** Whether an option or the model says how indices count. */
  boolean knowsBase() {
    return options.indexBase() != null || options.schema() instanceof Schema.Indexed;
  }

  boolean dropsUnknown() {
    return options.schema() != null;
  }

  @Override
  protected void pass(RowCollector rows, @Nullable Runnable pause) throws IOException {
    inputs.forEach(input -> {
      input.begin(0);
      new RecordFeed(
              input,
              (bytes, length) -> Text.lastLineEnd(bytes, 0, length),
              0,
              () -> new LibsvmParser(this, rows))
          .run(options.threads(), pause);
    });
  }

  @Override
  protected Schema schema(int features) {
    return new Schema.Indexed(features, base);
  }

  @Override
  protected void checkTrainable(Dataset data) {
    if (data.features() == 0) {
      throw fault("no line has an index:value pair, so there are no features");
    }
    super.checkTrainable(data);
  }

  @Override
  protected void conclude() {
    if (!knowsBase() && (base == 0 || options.schema() != null)) {
      note("index " + base + " is taken as the first feature");
    }
    if (unknownValues > 0) {
      note(
          "ignored "
              + Text.count(unknownValues, "value")
              + " of features outside the model's, whose indices are "
              + base
              + " to "
              + (base + knownFeatures - 1));
    }
  }
}
