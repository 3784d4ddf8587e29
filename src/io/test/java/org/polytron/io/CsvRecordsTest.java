package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;

/** At prediction each record gives one row, by the model's decisions. */
class CsvRecordsTest extends ReadingFixture {
  private ReadOptions after(String trainingFile) throws IOException {
    return predicting(read(trainingFile).schema());
  }

  @Test
  void emptyCellsAreARecordAndABlankLineIsNot() throws IOException {
    ReadOptions options = after("x,c,label\n1,p,a\n2,,b\n");
    String empty = ": NaN 1.0 0.0";
    for (String header : List.of("x,c\n", "")) {
      assertThat(rows(read(header + ",\n\n4,p\n \n\"\",\"\"\n", options)))
          .containsExactly(empty, ": 4.0 0.0 1.0", empty);
      assertThat(rows(read(header + ",\n", options))).containsExactly(empty);
    }
    assertThat(rows(read("x\tc\n\t\n", options))).containsExactly(empty);
    assertThat(rows(read("4,\n", options))).containsExactly(": 4.0 1.0 0.0");
  }

  @Test
  void inALoneColumnABlankLineIsARecord() throws IOException {
    ReadOptions options = after("x,label\n1,a\n2,b\n");
    for (String header : List.of("x\n", "")) {
      assertThat(rows(read(header + "\n4\n\"\"\n\n", options)))
          .containsExactly(": NaN", ": 4.0", ": NaN", ": NaN");
    }
    options = after("city,label\nNew York,a\ncity,b\n");
    assertThat(rows(read("city\nNew York\ncity\n", options)))
        .containsExactly(": 1.0 0.0", ": 0.0 1.0");
    assertThat(rows(read("New York\nSan Diego\n", options)))
        .containsExactly(": 1.0 0.0", ": 0.0 0.0");
  }

  @Test
  void aModelWithNoHeaderTakesNoRowOfNewValuesForOne() throws IOException {
    ReadOptions options =
        after(lines(40, i -> "p" + i % 2 + ",q" + i % 3 + ",r" + i % 5 + "," + i % 2));
    assertThat(read("x,y,z\np0,q0,r0\n", options).rows()).isEqualTo(2);
    assertThat(read("x,y,z\np0,q0,r0\n", options.withHeader(true)).rows()).isEqualTo(1);
    assertThat(read("x,y,z,label\np0,q0,r0,1\n", options).rows()).isEqualTo(1);
    assertThat(rows(read("x,y\n5,6\n", after("1,2,a\n3,4,b\n")))).containsExactly(": 5.0 6.0");
  }

  @Test
  void aModelWithAHeaderAsksAboutARowThatIsNeitherItsHeaderNorItsData() throws IOException {
    ReadOptions options = after("c,d,label\np,q,a\nr,s,b\n");
    assertThat(refusal("x,y\np,q\n", options))
        .startsWith("line 1: if this row is data, give --no-header");
    assertThat(read("x,y\np,q\n", options.withHeader(false)).rows()).isEqualTo(2);
    assertThat(rows(read("Report, today\nd,c\nq,r\n", options)))
        .containsExactly(": 0.0 1.0 1.0 0.0");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 300, 40_000})
  void theModelsDecimalMarkHoldsUnlessTheFileShowsAnotherAnywhere(int between) throws IOException {
    Schema schema = read("x\ty\tlabel\n1.500\t0,5\ta\n7\t1\tb\n").schema();
    String text = "x\ty\n5.500\t1\n" + lines(between, i -> "1\t1");
    assertThat(read(text, predicting(schema)).row(0)).containsExactly(5500, 1);
    assertThat(read(text + "2\t0.5\n", predicting(schema)).row(0)).containsExactly(5.5, 1);
    assertThat(refusal(text + "2\t0.5\n2\t0,5\n", predicting(schema)))
        .isEqualTo("line " + (between + 3) + ": column 'y': expected a decimal comma, found '0.5'");
    assertThat(TableEncoder.of(schema).encode(Map.of("x", "5.500", "y", "0.5")))
        .containsExactly(5500, 0.5);
    assertThat(rows(read("x;y\n5.500;1\n", after("x,y,label\n1.234,1,a\n7,1,b\n"))))
        .containsExactly(": 5.5 1.0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"oops,1", "1", "1,2,3", "1,\"open", "1e99,1"})
  void badRecordsAreSkippedByTheirNumbersOnAnyThreads(String bad) throws IOException {
    List<String> skipped = new ArrayList<>();
    ReadOptions options =
        after("x,y,label\n1,2,a\n3,4,b\n")
            .withThreads(3)
            .withSkipped((record, fault) -> skipped.add(record + " at " + fault.line()));
    Dataset data =
        read(
            "x,y\n" + lines(300_000, i -> i % 299_999 == 0 || i == 200_000 ? bad : i + ",1"),
            options);
    assertThat(skipped).containsExactly("0 at 2", "200000 at 200002", "299999 at 300001");
    assertThat(data.rows()).isEqualTo(299_997);
    assertThat(data.row(199_999)).containsExactly(200_001, 1);
  }
}
