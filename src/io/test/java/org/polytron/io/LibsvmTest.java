package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;

class LibsvmTest extends ReadingFixture {
  private static final Schema THREE = new Schema.Indexed(3, 1);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a 1:0.5 3:-2\nb\nb 2:4\n",
        "\ufeffa 1:0.5 3:-2\nb\n\ufeffb 2:4",
        "a 1:0.5 3:-2\r\nb\r\nb 2:4\r\n",
        "a 1:0.5 3:-2\rb\rb 2:4\r",
        "\n\na 1:0.5 3:-2\n  \nb\n\nb 2:4\n\n",
        "# made, today\na 1:0.5 3:-2 # 4:1\nb #\nb 2:4#x\n",
        "a qid:1 1:0.5 3:-2\nb qid:1\nb qid:2 2:4\n",
        " a\t1:0.5 \t 3:-2 \nb\t\nb\t2:4\n",
        "a 3:-2 1:0.5\nb\nb 2:4\n",
        "a 1:+.5 2:0 3:-2.\nb 1:-0\nb 02:0.4E+1\n",
        "a 0:0.5 2:-2\nb\nb 1:4\n"
      })
  void readsEachSavingAsTheCleanFile(String text) throws IOException {
    assertThat(rows(read(text)))
        .containsExactly("a: 0.5 0.0 -2.0", "b: 0.0 0.0 0.0", "b: 0.0 4.0 0.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          b 1:1 1:2      | index 1 is repeated
          b 2:1 1:1 2:3  | index 2 is repeated
          b 1:inf        | expected a finite number after the colon, found '1:inf'
          b 1:1e999      | expected a finite number within 1.7e38 of 0, found Infinity
          b 1:nan        | found '1:nan'
          b 1:0,5        | found '1:0,5'
          b 1:1 2:       | found '2:'
          b 1:1 2        | expected index:value, found '2'
          b -1:1         | expected index:value, found '-1:1'
          1:1 2:1        | the line has no label
          1,2 1:1        | expected one label, found '1,2'
          b 4294967297:1 | expected an index within the limit
          """)
  void refusesWithLineAndCause(String line, String cause) throws IOException {
    assertThat(refusal("a 1:1\n\n" + line + "\na 1:2\n")).startsWith("line 3: ").contains(cause);
  }

  @Test
  void storesTheBaseAndNeverGuessesItAgain() throws IOException {
    Schema schema = read("a 0:1 2:3\nb 1:1\n").schema();
    assertThat(schema).isEqualTo(new Schema.Indexed(3, 0));
    assertThat(rows(read("a 1:7\n", predicting(schema)))).containsExactly("a: 0.0 7.0 0.0");
    assertThat(rows(read("a 0:7 1:1\n", predicting(THREE)))).containsExactly("a: 1.0 0.0 0.0");
    assertThat(notes).last().asString().startsWith("ignored 1 value of features outside");
  }

  @Test
  void anOptionOverrulesTheBase() throws IOException {
    assertThat(read("a 1:1\nb 2:1\n", training.withIndexBase(0)).schema())
        .isEqualTo(new Schema.Indexed(3, 0));
    assertThat(refusal("a 1:1\nb 0:1\n", training.withIndexBase(1)))
        .startsWith("line 2: found index 0");
    assertThat(rows(read("a 0:7\n", predicting(THREE).withIndexBase(0))))
        .containsExactly("a: 7.0 0.0 0.0");
  }

  @Test
  void anEmptyLineIsARowOfZerosOnlyAmongLinesWithNoLabel() throws IOException {
    assertThat(rows(read("\n1:2\n# c\n\n", predicting(THREE))))
        .containsExactly(": 0.0 0.0 0.0", ": 2.0 0.0 0.0", ": 0.0 0.0 0.0");
    assertThat(read("\na 1:2\n\n", predicting(THREE)).rows()).isEqualTo(1);
  }

  @Test
  void anIndexZeroFarInTheFileShiftsEveryRow() throws IOException {
    Dataset data = read(lines(150_000, i -> i % 2 + " 1:5 2:6") + "1 0:4\n");
    assertThat(data.schema()).isEqualTo(new Schema.Indexed(3, 0));
    assertThat(rows(data.select(0, 150_000))).containsExactly("0: 0.0 5.0 6.0", "1: 4.0 0.0 0.0");
  }

  @Test
  void mergesOnlySpellingsOfOneWholeNumber() throws IOException {
    Dataset data = read("+1 1:1\n1 1:1\n1.0 1:1\n1.1 1:1\n1.10 1:1\n-1 1:1\n007 1:1\n7 1:1\n");
    assertThat(data.labels()).containsExactly("-1", "1", "1.1", "1.10", "007", "7");
    assertThat(data.classCounts()).containsExactly(1, 3, 1, 1, 1, 1);
    Dataset test = read("1e0 1:1\n9 1:1\n", predicting(data.schema())).withLabels(data.labels());
    assertThat(rows(test)).containsExactly("1: 1.0", "9: 1.0");
  }

  @Test
  void aTestFileMayBeNarrowerOrWider() throws IOException {
    assertThat(rows(read("a 1:2\n", predicting(THREE)))).containsExactly("a: 2.0 0.0 0.0");
    assertThat(notes).isEmpty();
    String wide = "a 2000000000:1 3:2 4:1 5:0 99999999999999999999:1\n";
    assertThat(rows(read(wide, predicting(THREE)))).containsExactly("a: 0.0 0.0 2.0");
    assertThat(notes)
        .containsExactly(
            "ignored 3 values of features outside the model's, whose indices are 1 to 3");
  }

  @Test
  void linesToPredictNeedNoLabel() throws IOException {
    Dataset data = read("1:2 3:4\n 2:1\n", predicting(THREE));
    assertThat(rows(data)).containsExactly(": 2.0 0.0 4.0", ": 0.0 1.0 0.0");
    assertThat(data.isLabelled()).isFalse();
  }

  @Test
  void servesAModelOfImagesOrOfNumericColumns() throws IOException {
    Schema image = new Schema.Image(1, 2);
    assertThat(rows(read("a 2:9\n", predicting(image)))).containsExactly("a: 0.0 9.0");
    assertThat(rows(read("a 1:9\nb 0:1\n", predicting(image)))).startsWith("a: 0.0 9.0");
    String zero = lines(20_000, i -> "a 1:9") + "b 0:1\n";
    assertThat(refusal(zero, predicting(image).withSkipped((record, fault) -> {})))
        .startsWith("line 20001: found index 0")
        .endsWith("--index-base 0");
    assertThat(rows(read(zero, predicting(image).withIndexBase(0)))).startsWith("a: 0.0 9.0");
    Schema table = Datasets.read(SAMPLES.resolve("shapes-train.csv")).schema();
    assertThat(rows(Datasets.read(SAMPLES.resolve("shapes-test.libsvm"), table)))
        .isEqualTo(rows(Datasets.read(SAMPLES.resolve("shapes-test.csv"))));
    Schema text = new Schema.Table(List.of(new Schema.Column("colour", List.of("red"))), null);
    assertThat(refusal("a 1:1\n", predicting(text))).contains("text column 'colour'");
  }

  @Test
  void refusesWhatCannotBeLearntFrom() throws IOException {
    assertThat(refusal("a 1:1\na 1:2\n")).contains("every row has the label 'a'");
    assertThat(refusal(lines(30, i -> i + " 1:1"))).contains("a label of its own");
    assertThat(refusal(lines(300, i -> i % 99 + ".5 1:1"))).contains("99 different measurements");
    assertThat(refusal(file("a.libsvm", "a\nb\n"), training)).contains("no features");
    assertThat(refusal(file("a.libsvm", "# nothing\n"), training)).contains("no rows");
    assertThat(refusal("a 1:1\nb 1:1\n", training.withIgnored(List.of("1"))))
        .contains("only in a table");
  }
}
