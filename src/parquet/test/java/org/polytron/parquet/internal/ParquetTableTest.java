package org.polytron.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.io.Datasets;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;

class ParquetTableTest {
  private static final Path FORMATS = Path.of("testdata/formats");

  @TempDir Path folder;

  private static List<String> rows(Dataset data) {
    return LongStream.range(0, data.rows())
        .mapToObj(row -> data.labels().get(data.classOf(row)) + Arrays.toString(data.row(row)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "gzip", "brotli", "zstd", "lz4"})
  void isTheSameDataAsItsCsv(String codec) throws IOException {
    Dataset csv = Datasets.read(FORMATS.resolve("table.csv"));
    Dataset parquet = Datasets.read(FORMATS.resolve(codec + ".parquet"));
    assertThat(parquet.schema().featureNames())
        .isEqualTo(csv.schema().featureNames())
        .contains("moment:hour", "vector:3", "text:parcel");
    assertThat(rows(parquet)).hasSize(40).isEqualTo(rows(csv));
  }

  @Test
  void readsAFolderOfPartsAndAPackedFile() throws IOException {
    Files.copy(FORMATS.resolve("zstd.parquet"), folder.resolve("part-0.parquet"));
    Files.copy(FORMATS.resolve("lz4.parquet"), folder.resolve("part-1.parquet"));
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("packed")))) {
      Files.copy(FORMATS.resolve("zstd.parquet"), out);
    }
    assertThat(Datasets.read(folder).rows()).isEqualTo(80);
    assertThat(Datasets.read(folder.resolve("packed")).rows()).isEqualTo(40);
  }

  @Test
  void usesTheFilesOwnTypes() throws IOException {
    Path nested = FORMATS.resolve("nested.parquet");
    assertThatThrownBy(() -> Datasets.read(nested))
        .hasMessageContainingAll("column 'extras' holds maps", "--ignore");
    assertThat(
            Datasets.read(nested, ReadOptions.defaults().withIgnored(List.of("extras")))
                .schema()
                .featureNames())
        .containsExactly("code=007", "code=7", "code=12", "point.x", "point.y");
  }

  @Test
  void refusesDamageWithItsCause() throws IOException {
    byte[] bytes = Files.readAllBytes(FORMATS.resolve("snappy.parquet"));
    Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, bytes.length - 9));
    assertThatThrownBy(() -> Datasets.read(cut))
        .isInstanceOf(MalformedFileException.class)
        .hasMessageContaining("truncated or damaged");
    int refused = 0;
    for (int at = 4; at < bytes.length; at += 13) {
      byte[] changed = bytes.clone();
      changed[at] ^= 0x41;
      try {
        Datasets.read(Files.write(folder.resolve("changed"), changed));
      } catch (MalformedFileException _) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(bytes.length / 13 / 2);
  }
}
