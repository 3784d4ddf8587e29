package org.polytron.io.internal.idx;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.polytron.data.InvalidDataException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Pipeline;
import org.polytron.io.internal.source.RecordParser;
import org.polytron.io.internal.source.Source;

/** The labels of IDX images, from the file beside them. */
public final class IdxLabels extends RecordParser implements Input.Framing {
  private final IdxHeader header;
  private int[] labels = new int[1024];
  private int count;

  private IdxLabels(IdxHeader header) {
    this.header = header;
  }

  /** The name that the labels' file has, less any compression's suffix. */
  static String nameFor(Path images) {
    String name = Source.plainName(images).replace("images", "labels");
    for (int dimensions = 2; dimensions <= 4; dimensions++) {
      name = name.replace("idx" + dimensions, "idx1");
    }
    return name;
  }

  /** The files of that name beside the images, in any letter case and with any compression. */
  public static List<Path> beside(Path images) throws IOException {
    String name = nameFor(images);
    List<Path> found = new ArrayList<>();
    if (!name.equals(Source.plainName(images))) {
      try (DirectoryStream<Path> folder =
          Files.newDirectoryStream(images.toAbsolutePath().resolveSibling("."))) {
        for (Path file : folder) {
          if (Source.plainName(file).equals(name)) {
            found.add(images.resolveSibling(file.getFileName()));
          }
        }
      }
    }
    found.sort(null);
    return found;
  }

  /** Reads one label for each of this many rows. */
  static IdxLabels read(Path file, int rows) throws IOException {
    try (Source source = new Source(file, ReadOptions.defaults())) {
      Input input = new Input(source);
      IdxLabels labels = new IdxLabels(IdxHeader.read(input));
      if (labels.header.width() != 1 || labels.header.rows() != rows) {
        throw input.fault(
            0,
            "expected one label for each of "
                + rows
                + " images, found the dimensions "
                + Arrays.toString(labels.header.dimensions()));
      }
      Pipeline pipeline = new Pipeline(input, labels, 1, 0);
      while (input.hasMore()) {
        pipeline.step(labels);
      }
      if (labels.count < rows) {
        throw input.fault(0, labels.header.cutShort());
      }
      return labels;
    }
  }

  String of(int row) {
    return Integer.toString(labels[row]);
  }

  @Override
  public int lastRecordEnd(byte[] bytes, int length) {
    return header.lastRowEnd(length);
  }

  @Override
  protected int parseRecord(Input.Chunk chunk, int at) {
    int row = header.rowAt(chunk, at);
    double label = header.value(ByteBuffer.wrap(chunk.bytes), at, 0);
    if (label != (int) label) {
      throw new InvalidDataException("label: expected a whole number, found " + label);
    }
    if (row == labels.length) {
      labels = Arrays.copyOf(labels, (int) Math.min(2L * row, header.rows()));
    }
    labels[row] = (int) label;
    line++;
    return at + header.rowBytes();
  }

  @Override
  protected void commit(long linesBefore) {
    count += line;
  }
}
