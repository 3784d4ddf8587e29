package org.polytron.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.data.Dataset;

class FormatsTest extends ReadingFixture {
  private static final Path FORMATS = SAMPLES.resolve("formats");
  private static final String TABLE = "x,colour,label\n1.5,red,a\n0,it's blue,b\n,red,b\n";
  private static final String ARFF =
      "% Made up.\n@RELATION r\n@attribute x REAL\n@attribute 'colour' {red, 'it\\'s blue'}\n@attribute label {a,b}\n@data\n";

  private Path zip(String... namesAndTexts) throws IOException {
    Path file = folder.resolve("data.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (int i = 0; i < namesAndTexts.length; i += 2) {
        zip.putNextEntry(new ZipEntry(namesAndTexts[i]));
        zip.write(namesAndTexts[i + 1].getBytes(UTF_8));
      }
    }
    return file;
  }

  @Test
  void arffIsTheSameTableDenseOrSparse() throws IOException {
    List<String> expected = rows(read(TABLE));
    assertThat(rows(read(ARFF + "1.5, red,a % Why.\n\n0,\t'it\\'s blue',b\n?,red,b\n")))
        .isEqualTo(expected);
    assertThat(rows(read(ARFF + "{0 1.5}\n{1 \"it's blue\", 2 b}\n{0 ?,2 b}\n")))
        .isEqualTo(expected);
    assertThat(
            read("@relation r\n@attribute n {1,2}\n@attribute c {0,1}\n@data\n1,0\n2,1\n")
                .schema()
                .featureNames())
        .containsExactly("n=1", "n=2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "1,red|expected 3 cells",
        "many,red,a|expected a number",
        "1,'red,a|not closed",
        "{2 a,1 red}|expected an index",
        "{7 1}|found 7",
        "{0 1|closing brace",
        "1,red,a,{2}|weight",
        "1,Red,a|none of its declared values"
      })
  void arffNamesTheLineOfAFault(String row, String cause) throws IOException {
    assertThat(refusal(ARFF + "2,red,a\n% A comment.\n3,red,b\n" + row + "\n"))
        .startsWith("line 10: ")
        .contains(cause);
  }

  @Test
  void fastTextLinesTrainAndBareLinesArePredicted() throws IOException {
    Dataset data = read("__label__good so \"nice\", really\n\nawful day __label__bad\n");
    assertThat(data.labels()).containsExactly("bad", "good");
    assertThat(data.schema().featureNames())
        .contains("text:nice", "text:awful")
        .noneMatch(name -> name.contains("label"));
    Dataset bare = read("awful day\n\nso, so\n", predicting(data.schema()));
    assertThat(bare.rows()).isEqualTo(3);
    assertThat(read("__label__a\u00a0so nice\nawful\u00a0__label__b\n").labels())
        .containsExactly("a", "b");
    assertThat(bare.row(0)).containsExactly(data.row(1));
    assertThat(refusal("__label__a x\n__label__a __label__b y\n"))
        .startsWith("line 2: ")
        .contains("several labels");
    assertThat(refusal("__label__a x\nnone\n")).startsWith("line 2: ").contains("expected a label");
  }

  @Test
  void readsNumpyArrays() throws IOException {
    assertThat(rows(Datasets.read(FORMATS.resolve("half.npz"))))
        .containsExactly("é: 0.5 -2.0 3.0", "b: 1.25 0.0 65504.0");
    Path array = FORMATS.resolve("fortran.npy");
    for (Path labels :
        List.of(
            FORMATS.resolve("labels.npy"),
            file("y.txt", "7\n3\n"),
            file("y.csv", "label\r\n7\r\n3\r\n\r\n"))) {
      assertThat(rows(Datasets.read(array, training.withLabelFile(labels))))
          .containsExactly("7: 0.5 -2.0 3.0", "3: 1.25 0.0 65504.0");
    }
    assertThat(refusal(array, training)).contains("--labels");
    assertThat(refusal(array, training.withLabelFile(file("y", "7\n"))))
        .contains("each of 2 rows, found 1");
    assertThat(refusal(array, training.withLabelFile(FORMATS.resolve("objects.npy"))))
        .contains("pickled");
  }

  @Test
  void aZipHoldsOneDataFile() throws IOException {
    assertThat(
            rows(
                Datasets.read(
                    zip("README.txt", "hello", "__MACOSX/._t.csv", "", "d/t.csv", TABLE))))
        .isEqualTo(rows(read(TABLE)));
    assertThat(refusal(zip("a.csv", TABLE, "b.csv", TABLE), training))
        .contains("one data file", "'a.csv', 'b.csv'");
    assertThat(refusal(zip("[Content_Types].xml", "", "xl/workbook.xml", ""), training))
        .contains("Excel", "save the sheet as CSV");
  }

  @Test
  void aDamagedFileIsRefusedOrMeansTheSame() throws IOException {
    for (Path sound : List.of(zip("t.csv", TABLE), FORMATS.resolve("half.npz"))) {
      byte[] bytes = Files.readAllBytes(sound);
      List<String> expected = rows(Datasets.read(sound));
      for (int at = 4; at < bytes.length; at++) {
        assertThat(refusal(Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, at)), training))
            .isNotEqualTo("not refused");
        byte[] changed = bytes.clone();
        changed[at] ^= 0x41;
        Path file = Files.write(folder.resolve("changed"), changed);
        if (refusal(file, training).equals("not refused")) {
          assertThat(rows(Datasets.read(file))).as("byte " + at).isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void severalFilesAreOneDataSet() throws IOException {
    Path first = file("a.csv", "x,colour,label\n1.5,red,a\n");
    List<Path> parts =
        List.of(
            first,
            file("b.csv", "0,it's blue,b\n"),
            file("c.csv", "A title\nLabel;x;colour\nb;;red\n"));
    assertThat(rows(Datasets.read(parts, training))).isEqualTo(rows(read(TABLE)));
    assertThatThrownBy(() ->
            Datasets.read(List.of(first, file("d.csv", "x,shade,label\n1,red,b\n")), training))
        .hasMessageContainingAll("d.csv", "lacks 'colour'", "adds 'shade'");
    assertThatThrownBy(() ->
            Datasets.read(
                List.of(first, file("e.csv", "x,colour,label\n1,red,b\n2,red\n")), training))
        .hasMessageContaining("e.csv, line 3");
    Path sparse = file("f.libsvm", "a 1:2\n");
    assertThatThrownBy(() -> Datasets.read(List.of(first, sparse), training))
        .hasMessageContaining("its format is not");
    assertThat(rows(Datasets.read(List.of(sparse, file("g.libsvm", "b 0:3\n")), training)))
        .containsExactly("a: 0.0 2.0", "b: 3.0 0.0");
  }

  @Test
  void parquetSaysWhichArtifactItNeeds() {
    assertThat(refusal(FORMATS.resolve("snappy.parquet"), training)).contains("polytron-parquet");
  }

  @Test
  void arffFollowsWeka() throws IOException {
    Dataset data =
        read(
            "@relation r\n@attribute x[1] real[0,9]\n@attribute c {aa,AA}\n@attribute label {Co CO}\n@data\n1\taa\tCo\n2 AA CO\n");
    assertThat(data.schema().featureNames()).containsExactly("x[1]", "c=AA", "c=aa");
    assertThat(rows(data)).containsExactly("Co: 1.0 0.0 1.0", "CO: 2.0 1.0 0.0");
    String dates =
        "@relation r\n@attribute at date 'dd/MM/yy hh:mm Z'\n@attribute label {a,b}\n@data\n";
    assertThat(rows(read(dates + "'31/12/99 09:30 +0200',a\n'01/01/01 01:00 -0800',b\n")))
        .isEqualTo(rows(read("at,label\n1999-12-31 09:30+02:00,a\n2001-01-01 01:00-08:00,b\n")));
  }

  @Test
  void nothingInAZipIsPassedOverInSilence() throws IOException {
    Datasets.read(zip("LICENSE", "", "license_plates.csv", TABLE), training);
    assertThat(notes).contains("read 'license_plates.csv', and passed over 'LICENSE'");
    assertThat(refusal(zip("licensed.csv", TABLE, "b.csv", TABLE), training))
        .contains("one data file");
    byte[] bytes = Files.readAllBytes(zip("t.csv", TABLE));
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("PK\1\2") + 10] = 93;
    assertThat(refusal(Files.write(folder.resolve("z.zip"), bytes), training))
        .contains("Zstandard");
    bytes = Files.readAllBytes(zip("t.csv", TABLE));
    bytes[30 + "t.csv".length()] = 7;
    assertThat(refusal(Files.write(folder.resolve("z.zip"), bytes), training)).contains("damaged");
  }

  @Test
  void anArchiveOfTwoSplitsGivesEachItsUse() throws IOException {
    Path file = folder.resolve("a.npz");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file));
        java.util.zip.ZipFile half =
            new java.util.zip.ZipFile(FORMATS.resolve("half.npz").toFile())) {
      for (String name : List.of("x_train", "y_train", "x_test", "y_test")) {
        zip.putNextEntry(new ZipEntry(name + ".npy"));
        zip.write(
            name.equals("y_test")
                ? Files.readAllBytes(FORMATS.resolve("labels.npy"))
                : half.getInputStream(half.getEntry(name.startsWith("x") ? "X.npy" : "y.npy"))
                    .readAllBytes());
      }
    }
    Dataset train = Datasets.read(file, training.withHeldOut(List.of(file)));
    assertThat(train.labels()).containsExactly("b", "é");
    assertThat(notes).noneMatch(note -> note.contains("both trained on"));
    assertThat(Datasets.read(file, train.schema()).labels()).containsExactly("3", "7");
  }

  @Test
  void aFileThatIsHeldOutIsNotTrainedOn() throws IOException {
    Path train = file("a.csv", TABLE);
    Path test = file("b.csv", TABLE);
    assertThat(
            Datasets.read(
                    List.of(test, train), training.withHeldOut(List.of(folder.resolve("./b.csv"))))
                .rows())
        .isEqualTo(3);
    assertThatThrownBy(
            () -> Datasets.read(List.of(train, test), training.withHeldOut(List.of(train, test))))
        .hasMessageContaining("every training file");
    Datasets.read(train, training.withHeldOut(List.of(train)));
    assertThat(notes).anyMatch(note -> note.contains("both trained on and scored"));
  }
}
