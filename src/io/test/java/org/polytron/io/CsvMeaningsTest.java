package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.rows.StoredRows;

/** What the whole training file decides about labels, missing marks and ids. */
class CsvMeaningsTest extends ReadingFixture {
  private static String labelled(String... labels) {
    return "x,label\n" + lines(60, i -> i % 7 + "," + labels[i % labels.length]);
  }

  @Test
  void spellingsOfTruthAndALastPeriodAreOneClass() throws IOException {
    assertThat(read(labelled("True", "TRUE", "True", "no", "NO.", "no")).labels())
        .containsExactly("True", "no");
    assertThat(read(labelled(">5K", ">5K.", "a", "A")).labels()).containsExactly(">5K", "A", "a");
  }

  @Test
  void otherLabelsThatDifferOnlyInCaseAreAmbiguous() throws IOException {
    String text = labelled("CO", "Co", "Co", "Fe");
    assertThat(refusal(text))
        .startsWith("the labels 'CO' and 'Co' differ only in letter case")
        .contains("merge", "keep");
    assertThat(refusal(labelled("cat", "ｃａｔ", "dog"))).contains("'cat' and 'ｃａｔ'");
    assertThat(read(text, training.withLetterCase(ReadOptions.LetterCase.MERGE)).labels())
        .containsExactly("Co", "Fe");
    assertThat(read(text, training.withLetterCase(ReadOptions.LetterCase.KEEP)).labels())
        .containsExactly("CO", "Co", "Fe");
  }

  @Test
  void categoriesThatDifferOnlyInCaseAreOneUnlessKept() throws IOException {
    String text = "c,label\nred,a\nRed,b\nred,a\nm,b\nM,a\n";
    assertThat(read(text).schema().featureNames()).containsExactly("c=M", "c=m", "c=red");
    assertThat(read(text, training.withLetterCase(ReadOptions.LetterCase.KEEP)).features())
        .isEqualTo(4);
  }

  @Test
  void aQuotedMarkAmongNamesIsAName() throws IOException {
    Dataset data = read(labelled("\"NA\"", "\"EU\""));
    assertThat(data.labels()).containsExactly("EU", "NA");
    assertThat(rows(read("x,label\n1,NA\n", training.withSchema(data.schema()))))
        .containsExactly("NA: 1.0");
    assertThat(refusal(labelled("\"NA\"", "\"0\"", "\"1\"")))
        .contains("expected a label, found 'NA'");
    assertThat(refusal(labelled("NA", "EU"))).startsWith("line 2: ").endsWith("--missing ''");
    assertThat(read(labelled("NA", "EU"), training.withMissing(List.of())).labels())
        .containsExactly("EU", "NA");

    Dataset regions = read("r,x,label\n\"NA\",\"NA\",a\nNA,1,b\n\"EU\",2,a\n");
    assertThat(regions.schema().featureNames()).containsExactly("r=?", "r=EU", "r=NA", "x");
    assertThat(rows(regions)).startsWith("a: 0.0 0.0 1.0 NaN", "b: 1.0 0.0 0.0 1.0");
  }

  @ParameterizedTest
  @CsvSource({"-, 5, 7", "., 50, 2", "unknown, 50, 7", "#DIV/0!, 5000, 40000"})
  void oneRecurringMarkAmongNumbersIsAMissingCell(String mark, int values, int every)
      throws IOException {
    Dataset data =
        read(
            "x,label\n"
                + lines(
                    2 * every + 700,
                    i -> ((i + 1) % every == 0 ? mark : "" + i % values) + "," + i % 2));
    assertThat(((Schema.Table) data.schema()).columns())
        .containsExactly(new Schema.Column("x", List.of(), List.of(mark), null));
    assertThat(rows(read("x\n" + mark + "\n3\n", predicting(data.schema()))))
        .containsExactly(": NaN", ": 3.0");
    assertThat(TableEncoder.of(data.schema()).encode(Map.of("x", mark)))
        .containsExactly(Double.NaN);
  }

  @Test
  void aNumberMayMarkAMissingFeatureButNoLabel() throws IOException {
    Dataset data = read("x,y,label\n-1,NA,-1\n2,-1.0,1\n", training.withMissing(List.of("-1")));
    assertThat(rows(data)).containsExactly("-1: NaN NaN", "1: 2.0 NaN");
    assertThat(rows(read("-1,3\n", predicting(data.schema())))).containsExactly(": NaN 3.0");
    assertThat(TableEncoder.of(data.schema()).encode(Map.of("x", -1, "y", 3)))
        .containsExactly(Double.NaN, 3);
  }

  private List<String> ignored(String header, IntFunction<String> cell, ReadOptions options)
      throws IOException {
    String text = header + ",x,label\n" + lines(30_000, i -> cell.apply(i) + ",1," + i % 2);
    return ((Schema.Table) read(text, options).schema()).ignored();
  }

  @Test
  void aColumnIsAnIdOnlyIfTheWholeFileSaysSo() throws IOException {
    assertThat(ignored("store_id", i -> "s" + i % 1500, training)).isEmpty();
    assertThat(ignored("store_id", i -> "" + i % 9000, training)).isEmpty();
    assertThat(ignored("day", i -> "" + i % 9000, training)).isEmpty();
    assertThat(ignored("user_id", i -> "u" + Math.max(i, 500), training))
        .containsExactly("user_id");
    assertThat(ignored("n", i -> "" + i * 7 % 30_000, training)).containsExactly("n");
    assertThat(ignored("n", i -> "" + i, training.withNumbers(List.of("n")))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-03-%02d",
        "3/%d/24",
        "%d.03.2024",
        "%d Mar 2024",
        "Mar %d 2024",
        "202403%02d",
        "2024-03-01T10:%02d:00Z",
        "10:%02d"
      })
  void datesAreNoLabelByPlace(String form) throws IOException {
    IntFunction<String> date = i -> String.format(Locale.ROOT, form, i % 28 + 1);
    assertThat(refusal("x,won,on\n" + lines(600, i -> i % 9 + "," + i % 2 + "," + date.apply(i))))
        .contains("column 'on' is the last, but holds dates", "--label");
    assertThat(
            read("on,x,won\n" + lines(600, i -> date.apply(i) + "," + i % 9 + "," + i % 2))
                .labels())
        .containsExactly("0", "1");
  }

  @Test
  void aGroupIsNoFeatureAndLaterFilesNeedNotHaveIt() throws IOException {
    ReadOptions options = training.withGroup("who");
    StoredRows data = StoredRows.of(read("who,x,label\nAa,1,a\nBB,2,b\nAa,3,b\n", options));
    assertThat(data.schema().featureNames()).containsExactly("x");
    assertThat(data.groupOf(0)).isEqualTo(data.groupOf(2)).isNotEqualTo(data.groupOf(1));
    assertThat(StoredRows.of(read("x,label\n1,a\n", options.withSchema(data.schema()))).hasGroups())
        .isFalse();
    assertThat(refusal("who,x,label\nA,1,a\n,2,b\n", options)).startsWith("line 3: column 'who'");
  }
}
