package org.polytron.io.internal.array;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.text.Text;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.InputFiles;
import org.polytron.io.internal.source.RecordFeed;
import org.polytron.io.internal.source.RowCollector;
import org.polytron.io.internal.source.RowParser;

/** Reads images, embeddings, or rows of any other shape. */
public final class ArrayReader extends FormatReader {
  private final InputFiles inputs;

  /** The values of each row that are kept. */
  private final int features;

  /** The file at hand, as its rows one after another. */
  private Input input;

  private ArrayHeader header;
  private @Nullable List<String> labels;

  public ArrayReader(InputFiles inputs, ReadOptions options) throws IOException {
    super(inputs.first().source.name(), options);
    boolean numpy = NumpyHeader.begins(inputs.first().head());
    checkNeedsNoColumns(numpy ? "NumPy" : "IDX");
    ArrayHeader.Opened array = ArrayHeader.open(inputs.first());
    this.inputs = inputs;
    this.input = array.rows();
    this.header = array.header();
    this.features = options.schema() == null ? header.width() : options.schema().features();
    findLabels(numpy);
  }

  @Override
  protected void pass(RowCollector rows, @Nullable Runnable pause) throws IOException {
    readRows(rows, pause);
    for (InputFiles.Later file : inputs.later()) {
      file.visit(later -> {
        openLater(later);
        readRows(rows, pause);
      });
    }
  }

  private void readRows(RowCollector rows, @Nullable Runnable pause) throws IOException {
    long before = rows.records();
    new RecordFeed(input, (_, length) -> header.lastRowEnd(length), 0, () -> new Parser(rows))
        .run(options.threads(), pause);
    if (rows.records() - before < header.rows()) {
      throw input.fault(0, header.cutShort());
    }
  }

  private void findLabels(boolean numpy) throws IOException {
    if (header.dimensions().length == 1 || header.isText()) {
      throw input.fault(
          0,
          numpy
              ? "expected rows of numbers, found "
                  + (header.isText() ? "text" : "an array of one dimension")
                  + "; if these are the labels, name them with --labels"
              : "this IDX file holds labels; name the images beside it");
    }
    labels = ArrayLabels.of(input, header.rows(), options);
    if (labels == null && options.labelsRequired()) {
      throw input.fault(
          0,
          numpy
              ? "the rows have no labels; name their file with --labels, or save both as X and y in an .npz"
              : "found no labels beside the images; their file has the same name, with 'labels' for 'images' and 'idx1' for 'idx3'");
    }
    if (options.schema() != null) {
      checkFits(options.schema());
    }
  }

  private void openLater(Input later) throws IOException {
    boolean numpy = NumpyHeader.begins(later.head());
    ArrayHeader.Opened array = ArrayHeader.open(later);
    input = array.rows();
    if (array.header().width() != header.width() || options.labelFile() != null) {
      throw input.fault(
          0,
          options.labelFile() != null
              ? "--labels serves one file; save each part as X and y in an .npz"
              : "its rows have "
                  + array.header().width()
                  + " values, and the first file's "
                  + header.width());
    }
    header = array.header();
    findLabels(numpy);
  }

  private void checkFits(Schema model) {
    // Sparse training data is narrower than its images if their last pixels are always 0.
    int width = header.width();
    if (model instanceof Schema.Indexed ? width < features : width != features) {
      throw input.fault(0, "the data has " + width + " features and the model " + features);
    }
    if (model instanceof Schema.Image wanted
        && schema(width) instanceof Schema.Image found
        && found.width() != wanted.width()) {
      throw input.fault(
          0, "the images are " + found.width() + " wide and the model's " + wanted.width());
    }
  }

  @Override
  protected Schema schema(int ignored) {
    int[] dimensions = header.dimensions();
    return dimensions.length == 3
        ? new Schema.Image(dimensions[1], dimensions[2])
        : new Schema.Plain(header.width());
  }

  @Override
  protected void conclude() {

    if (features < header.width()) {
      note(
          "ignored "
              + Text.count(header.width() - features, "feature")
              + " beyond the model's "
              + features);
    }
  }

  private final class Parser extends RowParser {
    /** Made only once a whole row has come, so that a header's claim alone allocates nothing. */
    private byte[] pixels = new byte[0];

    private double[] values = new double[0];

    Parser(RowCollector target) {
      super(target);
    }

    @Override
    public int parseRecord(Input.Chunk chunk, int at) {
      int row = header.rowAt(chunk, at);
      String label = labels == null ? null : labels.get(row);
      if (header.kind() == 'u' && header.size() == 1) {
        pixels = pixels.length == features ? pixels : new byte[features];
        System.arraycopy(chunk.bytes, at, pixels, 0, features);
        rows.add(pixels, label, 1);
      } else {
        values = values.length == features ? values : new double[features];
        ByteBuffer bytes = ByteBuffer.wrap(chunk.bytes).order(header.order());
        for (int j = 0; j < features; j++) {
          values[j] = header.value(bytes, at + j * header.size());
        }
        try {
          rows.add(values, label, 1);
        } catch (InvalidDataException e) {
          reject(e);
        }
      }
      line++;
      return at + header.rowBytes();
    }
  }
}
