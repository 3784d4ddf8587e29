package org.polytron.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.Blobs;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Rows;
import org.polytron.internal.encode.Scaling;
import org.polytron.kernel.Matrix;

/** However and wherever rows are stored, they read back and train the same. */
class StorageTest {
  @ParameterizedTest
  @CsvSource({
    "100, 9, 1, true", "100, 9, 0.6, false", "100, 40, 0.1, true", "100, 40, 0.1, false",
    "3, 65535, 0.001, true", "3, 65536, 0.001, false", "3, 70000, 0.001, true", "1, 1, 1, false"
  })
  void everyFormReadsBackExactly(int count, int width, double density, boolean bytes) {
    SplittableRandom random = new SplittableRandom(1);
    double[][] rows = new double[count][width];
    for (double[] row : rows) {
      Arrays.setAll(
          row,
          _ ->
              random.nextDouble() >= density
                  ? 0
                  : bytes ? random.nextInt(1, 256) : random.nextFloat(-9, 9));
    }
    rows[0][width - 1] = bytes ? 255 : 256;
    for (long heap : new long[] {Long.MAX_VALUE, 0}) {
      RowsBuilder builder = new RowsBuilder(heap);
      IntStream.range(0, count).forEach(i -> builder.add(rows[i], "c" + i % 3, i));
      Dataset data = builder.build();
      Block block = StoredRows.of(data).storage.blocks[0];
      assertThat(List.of(block.form.sparse(), block.form.bytes(), block.byteValues.isDirect()))
          .containsExactly(density < 0.3, bytes, heap == 0);
      float[][] dense = Rows.scaled(data, Scaling.identity(width, false));
      assertThat(Arrays.deepEquals(Rows.scaled(data, Scaling.identity(width, true)), dense))
          .isTrue();
      for (int i = 0; i < count; i++) {
        float[] loaded = dense[i];
        assertThat(data.row(i)).isEqualTo(rows[i]);
        assertThat(IntStream.range(0, width).mapToDouble(j -> loaded[j]).toArray())
            .isEqualTo(rows[i]);
        assertThat(data.labels().get(data.classOf(i))).isEqualTo("c" + i % 3);
        assertThat(data.weightOf(i)).isEqualTo(i);
      }
    }
  }

  @Test
  void bytesFloatsDoublesAndListsAreTheSameRow() {
    RowsBuilder builder = new RowsBuilder();
    builder.add(new byte[] {0, -1, 0, 7}, "a", 1);
    builder.add(new float[] {0, 255, -0f, 7}, "a", 1);
    builder.add(new double[] {0, 255, 0, 7, 0}, "a", 1);
    builder.add(new int[] {0, 1, 3, 9}, new double[] {0, 255, 7, 9}, 3, "a", 1);
    assertThat(Arrays.asList(Rows.of(builder.build())))
        .hasSize(4)
        .containsOnly(new double[] {0, 255, 0, 7, 0});
  }

  @Test
  void rowsAreFoundAcrossManyBlocks() {
    RowsBuilder builder = new RowsBuilder(1_000_000);
    int count = 300_000;
    for (int i = 0; i < count; i++) {
      builder.add(new float[] {i}, "a", 1);
    }
    Dataset data = builder.build();
    assertThat(StoredRows.of(data).storage.blocks).hasSize(5);
    assertThat(IntStream.range(0, count).filter(i -> data.row(i)[0] != i)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 0.4, 0.1})
  void spillingForkingAndTheFormOfABlockChangeNoWeight(double density) {
    Blobs blobs = Blobs.of(200, 30, density);
    RowsBuilder builder = new RowsBuilder(1000);
    for (int i = 0; i < 200; i++) {
      // A block of one row is dense or sparse by that row alone.
      RowsBuilder into = builder.fork();
      into.add(blobs.rows()[i], Integer.toString(blobs.labels()[i]), 1);
      builder.append(into);
    }
    Dataset scattered = builder.build();
    assertThat(StoredRows.of(scattered).storage.blocks[100].byteValues.isDirect()).isTrue();
    assertThat(
            Arrays.stream(StoredRows.of(scattered).storage.blocks)
                .map(block -> block.form.sparse())
                .distinct())
        .hasSize(density == 1 ? 1 : 2);
    assertThat(weights(scattered)).isEqualTo(weights(blobs.data()));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 0.1})
  void denseRowsAndTheirListsGiveTheSameModel(double density) {
    Blobs blobs = Blobs.of(100, 30, density);
    RowsBuilder lists = new RowsBuilder();
    for (int i = 0; i < 100; i++) {
      float[] row = blobs.rows()[i];
      int[] indices = IntStream.range(0, row.length).filter(j -> row[j] != 0).toArray();
      double[] values = IntStream.of(indices).mapToDouble(j -> row[j]).toArray();
      lists.add(indices, values, indices.length, Integer.toString(blobs.labels()[i]), 1);
    }
    assertThat(weights(lists.build(new Schema.Indexed(30, 1)))).isEqualTo(weights(blobs.data()));
  }

  @Test
  void forksKeepTheirOwnLabelsWidthsAndGaps() {
    RowsBuilder builder = new RowsBuilder().allowMissing();
    builder.add(new float[] {1}, "1", 1);
    RowsBuilder first = builder.fork();
    RowsBuilder second = builder.fork();
    second.add(new float[] {2, Float.NaN, 3}, "0", 1);
    first.add(new float[] {4}, "5", 1);
    first.add(new float[] {5}, "+1", 1);
    builder.append(first);
    builder.append(second);
    Dataset tail = builder.build().select(1, 2, 3);
    assertThat(tail.labels()).containsExactly("0", "1", "5");
    assertThat(Rows.labels(tail)).containsExactly("5", "1", "0");
    assertThat((Object) Rows.of(tail))
        .isEqualTo(new double[][] {{4, 0, 0}, {5, 0, 0}, {2, Double.NaN, 3}});
    assertThat(StoredRows.of(tail).storage.hasMissing).isTrue();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE})
  void groupsFollowTheirRowsThroughViews(long heap) {
    RowsBuilder builder = new RowsBuilder(heap);
    for (int i = 0; i < 70_000; i++) {
      builder.group(-i / 3);
      builder.add(new float[] {i}, "a", 1);
    }
    StoredRows view = StoredRows.of(builder.build().sample(50, 1).withLabels(List.of("b")));
    assertThat(view.hasGroups()).isTrue();
    for (int i = 0; i < 50; i++) {
      assertThat(view.groupOf(i)).isEqualTo((long) -view.row(i)[0] / 3);
    }
    Dataset plain = Dataset.of(new float[3][1], new int[3]);
    assertThat(StoredRows.of(plain).hasGroups()).isFalse();
    Dataset given = plain.withGroups(new int[] {7, 8, 9}).select(2, 0).withWeights(new float[2]);
    assertThat(StoredRows.of(given).groupOf(0)).isEqualTo(9);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.1})
  void leanRowsKeepTheDigitsOfAColumnWithAnOffsetWhereverItsCodesStand(double codes) {
    RowsBuilder builder = new RowsBuilder(0).lean();
    SplittableRandom random = new SplittableRandom(1);
    double[][] rows = new double[100_000][];
    for (int i = 0; i < rows.length; i++) {
      rows[i] =
          new double[] {
            i < codes * rows.length ? -1 : 1e9 + random.nextDouble(), random.nextDouble()
          };
      builder.add(rows[i], "a", 1);
    }
    Dataset data = builder.build();
    for (int i = 0; i < rows.length; i += 97) {
      assertThat(data.row(i)).containsExactly(rows[i][0], (float) rows[i][1]);
    }
  }

  @Test
  void theCacheLeavesNoFileAndAnUnwritableOneNamesTheCure(@TempDir Path folder) {
    try {
      System.setProperty("polytron.cache", folder.toString());
      assertThat(spilled().row(0)).containsExactly(1.5);
      assertThat(folder).isEmptyDirectory();
      System.setProperty("polytron.cache", folder.resolve("absent").toString());
      assertThatThrownBy(StorageTest::spilled)
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContainingAll("absent", "-Dpolytron.cache=DIR");
    } finally {
      System.clearProperty("polytron.cache");
    }
  }

  private static Dataset spilled() {
    RowsBuilder builder = new RowsBuilder(0);
    builder.add(new float[] {1.5f}, "a", 1);
    return builder.build();
  }

  private static Matrix weights(Dataset data) {
    return Parts.weights(
        Blobs.trainer().scale(Scale.STANDARD).batch(8).noise(0.1).dropout(0.1).build().fit(data));
  }
}
