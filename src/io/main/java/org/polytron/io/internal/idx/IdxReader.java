package org.polytron.io.internal.idx;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.RowsBuilder;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.RowParser;
import org.polytron.io.internal.source.Text;

/** Reads IDX images, or rows of any other shape. */
public final class IdxReader extends FormatReader {
  private final IdxHeader header;
  private final @Nullable IdxLabels labels;

  /** The values of each row that are kept. */
  private final int features;

  public IdxReader(Input input, ReadOptions options) throws IOException {
    super(input, options);
    checkNeedsNoColumns("IDX");
    header = IdxHeader.read(input);
    if (header.dimensions().length == 1) {
      throw input.fault(0, "this IDX file holds labels; name the images beside it");
    }
    features = options.schema() == null ? header.width() : options.schema().features();
    Path images = input.source.path;
    List<Path> found = IdxLabels.beside(images);
    if (found.isEmpty() && options.labelsRequired()) {
      throw input.fault(
          0,
          "found no labels beside the images; their file has the same name, with 'labels' for"
              + " 'images' and 'idx1' for 'idx3'");
    }
    labels = found.isEmpty() ? null : IdxLabels.read(found.get(0), header.rows());
    if (options.schema() != null) {
      checkFits(options.schema());
    }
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
  public int lastRecordEnd(byte[] bytes, int length) {
    return header.lastRowEnd(length);
  }

  @Override
  protected RowParser parser(RowsBuilder target) {
    return new Parser(target);
  }

  @Override
  protected Schema schema(int ignored) {
    int[] dimensions = header.dimensions();
    return dimensions.length == 3
        ? new Schema.Image(dimensions[1], dimensions[2])
        : new Schema.Plain(header.width());
  }

  @Override
  protected void conclude(long rows) {
    if (rows < header.rows()) {
      throw input.fault(0, header.cutShort());
    }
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

    Parser(RowsBuilder target) {
      super(IdxReader.this, target);
    }

    @Override
    protected int parseRecord(Input.Chunk chunk, int at) {
      int row = header.rowAt(chunk, at);
      String label = labels == null ? null : labels.of(row);
      if (header.type() == IdxHeader.UNSIGNED_BYTE) {
        pixels = pixels.length == features ? pixels : new byte[features];
        System.arraycopy(chunk.bytes, at, pixels, 0, features);
        rows.add(pixels, label, 1);
      } else {
        values = values.length == features ? values : new double[features];
        ByteBuffer bytes = ByteBuffer.wrap(chunk.bytes);
        for (int j = 0; j < features; j++) {
          values[j] = header.value(bytes, at, j);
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
