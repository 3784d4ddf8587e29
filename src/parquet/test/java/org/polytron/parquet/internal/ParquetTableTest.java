package org.polytron.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.io.Datasets;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ModelFiles;
import org.polytron.io.ReadOptions;
import org.polytron.model.Classifier;

class ParquetTableTest {
  private static final Path FORMATS = Path.of("testdata/formats");

  @TempDir Path folder;

  private static List<String> rows(Dataset data) {
    return LongStream.range(0, data.rows())
        .mapToObj(row -> data.labels().get(data.classOf(row)) + Arrays.toString(data.row(row)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "gzip", "brotli", "zstd", "lz4", "encodings"})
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

  @Test
  void followsWhatPandasNotes() throws IOException {
    Dataset data = Datasets.read(FORMATS.resolve("frame.parquet"));
    List<String> names = data.schema().featureNames();
    assertThat(((Schema.Table) data.schema()).label()).isEqualTo("outcome");
    assertThat(names)
        .startsWith("site=p")
        .contains("# rooms", "shop=30", "code=250.1", "code=250.10");
    assertThat(
            Stream.of("# rooms", "at:hour", "wait:seconds")
                .map(name -> data.row(1)[names.indexOf(name)]))
        .containsExactly(1.0, 4.0, 108_000.0);
  }

  @Test
  void sparksVectorIsOneList() throws IOException {
    Path file = FORMATS.resolve("spark.parquet");
    assertThatThrownBy(() -> Datasets.read(file))
        .hasMessageContainingAll("column 'photo'", "--ignore")
        .hasMessageNotContaining("--encoding");
    assertThat(rows(Datasets.read(file, ReadOptions.defaults().withIgnored(List.of("photo")))))
        .containsExactly(
            "0[0.0, 0.0, 5.0]", "1[1.0, 2.0, 0.5]", "0[0.0, 0.0, 0.0]", "1[NaN, NaN, NaN]");
  }

  @Test
  void foldersGiveColumnsAndHideNothing() throws IOException {
    for (String area : List.of("north", "far%2Fsouth", "__HIVE_DEFAULT_PARTITION__")) {
      Files.copy(
          FORMATS.resolve("frame.parquet"),
          Files.createDirectories(folder.resolve("area=" + area)).resolve("0.parquet"));
    }
    Files.writeString(folder.resolve("more.csv"), "");
    List<String> notes = new ArrayList<>();
    Dataset data = Datasets.read(folder, ReadOptions.defaults().withNotes(notes::add));
    assertThat(data.schema().featureNames()).endsWith("area=?", "area=far/south", "area=north");
    assertThat(data.row(17)).endsWith(0, 0, 1);
    assertThat(notes).anyMatch(note -> note.endsWith("passed over 'more.csv'"));
    assertThat(
            Datasets.read(
                    folder,
                    ReadOptions.defaults().withHeldOut(List.of(folder.resolve("area=north"))))
                .rows())
        .isEqualTo(12);
    Files.createDirectory(folder.resolve("_delta_log"));
    assertThatThrownBy(() -> Datasets.read(folder)).hasMessageContaining("Delta");
  }

  @Test
  void aStoredModelReadsItsColumnsAsItDid() throws IOException {
    Path stored = Path.of("testdata/format-2");
    Classifier model = ModelFiles.load(stored.resolve("frame.model"));
    float[][] scores =
        model.classScores(Datasets.read(stored.resolve("frame.parquet"), model.schema()));
    assertThat(
            Files.readAllLines(stored.resolve("frame-predictions.csv")).stream()
                .skip(1)
                .map(line -> Float.valueOf(line.split(",")[2])))
        .containsExactlyElementsOf(Stream.of(scores).map(row -> row[1]).toList());
  }
}
