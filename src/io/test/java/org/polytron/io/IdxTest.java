package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;

class IdxTest extends ReadingFixture {
  private static final byte[] IMAGES = idx(8, new int[] {2, 1, 3}, 0, 255, 7, 1, 0, 0);

  private Path images;
  private Path labels;

  /** A file of values of the given type. */
  static byte[] idx(int type, int[] dimensions, double... values) {
    ByteBuffer bytes = ByteBuffer.allocate(4 + 4 * dimensions.length + 8 * values.length);
    bytes.putInt(type << 8 | dimensions.length);
    Arrays.stream(dimensions).forEach(bytes::putInt);
    for (double value : values) {
      switch (type) {
        case 8, 9 -> bytes.put((byte) (int) value);
        case 11 -> bytes.putShort((short) value);
        case 12 -> bytes.putInt((int) value);
        case 13 -> bytes.putFloat((float) value);
        default -> bytes.putDouble(value);
      }
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  @BeforeEach
  void writeFiles() throws IOException {
    images = Files.write(folder.resolve("a-images-idx3-ubyte"), IMAGES);
    labels = folder.resolve("A-LABELS-IDX1-UBYTE.GZ");
    Files.write(labels, compressed("gz", idx(8, new int[] {2}, 9, 200)));
  }

  @Test
  void findsTheLabelsBesideTheImages() throws IOException {
    Dataset data = Datasets.read(images);
    assertThat(data.schema()).isEqualTo(new Schema.Image(1, 3));
    assertThat(rows(data)).containsExactly("9: 0.0 255.0 7.0", "200: 1.0 0.0 0.0");
    assertThat(refusal(labels, training)).contains("name the images");
    assertThatThrownBy(() -> AtomicFiles.checkWritable(labels, List.of(images)))
        .hasMessageContaining("it is the input");
  }

  @Test
  void needsLabelsOnlyToTrainAndEvaluate() throws IOException {
    Files.delete(labels);
    assertThat(refusal(images, training)).startsWith("found no labels beside the images");
    assertThat(rows(Datasets.read(images, predicting(new Schema.Image(1, 3)))))
        .containsExactly(": 0.0 255.0 7.0", ": 1.0 0.0 0.0");
  }

  @Test
  void servesOnlyModelsThatItsImagesFit() throws IOException {
    assertThat(rows(Datasets.read(images, new Schema.Indexed(2, 1))))
        .containsExactly("9: 0.0 255.0", "200: 1.0 0.0");
    assertThat(refusal(images, predicting(new Schema.Image(3, 1)))).contains("3 wide");
    assertThat(refusal(images, predicting(new Schema.Plain(2)))).contains("has 3 features");
    assertThat(refusal(images, predicting(new Schema.Indexed(4, 1)))).contains("has 3 features");
  }

  @Test
  void refusesAFileOfAnyOtherLength() throws IOException {
    for (int length = 4; length < IMAGES.length + 4; length++) {
      Files.write(images, Arrays.copyOf(IMAGES, length));
      String cause = length < 16 ? "cut short" : length < IMAGES.length ? "truncated" : "goes on";
      assertThat(refusal(images, training))
          .contains(length == IMAGES.length ? "not refused" : cause);
    }
  }

  @Test
  void refusesLabelsThatDoNotMatch() throws IOException {
    Files.write(labels, idx(8, new int[] {3}, 1, 2, 3));
    assertThat(refusal(images, training)).startsWith("expected one label for each of 2 rows");
    Files.write(labels, idx(8, new int[] {2}, 1));
    assertThat(refusal(images, training)).contains("truncated");
    Files.write(labels, idx(13, new int[] {2}, 1, 1.5));
    assertThat(refusal(images, training)).startsWith("row 2: label: expected a whole number");
  }

  @Test
  void readsMnist() throws IOException {
    Path mnist = Path.of(System.getProperty("polytron.data"), "mnist/t10k-images-idx3-ubyte.gz");
    assumeTrue(Files.exists(mnist), "the public data sets are absent");
    Dataset data = Datasets.read(mnist);
    assertThat(data.schema()).isEqualTo(new Schema.Image(28, 28));
    assertThat(data.classCounts())
        .containsExactly(980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009);
  }
}
