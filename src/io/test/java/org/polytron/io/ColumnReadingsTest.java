package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;

/** Each way to read a column, on cells as people write them. */
class ColumnReadingsTest extends ReadingFixture {
  private Dataset table(IntFunction<String> cell) throws IOException {
    return read(
        "x,y,label\n"
            + lines(
                400, i -> '"' + cell.apply(i).replace("\"", "\"\"") + "\"," + i % 3 + "," + i % 2));
  }

  private Schema.Column column(IntFunction<String> cell) throws IOException {
    return ((Schema.Table) table(cell).schema()).columns().get(0);
  }

  private static double[] encode(Dataset training, Object cell) {
    return TableEncoder.of(training.schema()).encode(Map.of("x", cell, "y", 0));
  }

  private static String word(int number) {
    return "" + (char) ('a' + number % 26) + (char) ('a' + number / 26 % 26) + "o";
  }

  @Test
  void aNumberWithAUnitIsANumberAndAUnit() throws IOException {
    Dataset data =
        table(i -> i % 50 == 0 ? "On request" : i % 97 + ".5" + (i % 3 == 0 ? " km/kg" : "KMPL"));
    assertThat(data.schema().featureNames())
        .containsExactly("x:number", "x:in km/kg", "x:in kmpl", "x:in on request", "y");
    assertThat(encode(data, "1,023.4 kmpl")).containsExactly(1023.4, 0, 1, 0, 0);
    assertThat(encode(data, "on request")).containsExactly(Double.NaN, 0, 0, 1, 0);
    assertThat(encode(data, "30 mpg")).containsExactly(Double.NaN, 0, 0, 0, 0);
    assertThat(encode(table(i -> i % 90 + ",5 kg"), "1.200 kg")).containsExactly(1200, 0);
    assertThat(column(i -> i % 2 == 0 ? "36 months" : "60 months").categories()).hasSize(2);
  }

  @Test
  void aFewOddCellsAmongNumbersStopNothing() throws IOException {
    Dataset data = table(i -> 90_000 + i % 60 + (i % 30 == 0 ? "-" + (1000 + i) : ""));
    assertThat(data.row(1)[0]).isEqualTo(90_001);
    assertThat(notes).anyMatch(note -> note.contains("count as missing in column 'x' (14 cells)"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      value = {"%s|%s", "%s,%s", "%s; %s", "[\"%s\", \"%s\"]", "['%s' '%s']", "{%s,%s}"})
  void tagsSplitAtTheirSeparator(String form) throws IOException {
    Dataset data = table(i -> form.formatted("Sci " + word(i % 11), word(20 + i % 13)));
    assertThat(data.features()).isEqualTo(25);
    double[] row = encode(data, List.of(word(21), "unheard", "sci " + word(3)));
    assertThat(
            IntStream.range(0, 25)
                .filter(j -> row[j] == 1)
                .mapToObj(data.schema().featureNames()::get))
        .containsExactly("x:sci dao", "x:vao");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%d %d.5", "%d,%d.5", "(%d; %d.5)", "%d/%d.5"})
  void aFixedCountOfNumbersIsAVector(String form) throws IOException {
    assertThat(table(i -> form.formatted(i + 1000, i % 7)).row(9)).containsExactly(1009, 2.5, 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "%d:05|1805",
        "%d:05:00|108300",
        "%d days 00:00:01.5|2592001.5",
        "%d days, 1:00:00|2595600",
        "PT%dM|1800",
        "%dh 10m|108600"
      })
  void durationsAreSeconds(String form, double thirtieth) throws IOException {
    Dataset data = table(i -> form.formatted(i % 45));
    assertThat(data.row(30)).containsExactly(thirtieth, 0);
    assertThat(encode(data, Duration.ofMinutes(2))).containsExactly(120, 0);
  }

  @Test
  void twoDigitsTakeTheirCenturyFromTheColumnOrTheModel() throws IOException {
    double born = LocalDate.of(1955, 3, 1).toEpochDay();
    assertThat(encode(table(i -> 1940 + i % 60 + "-03-01"), "1-Mar-55")[0]).isEqualTo(born);
    assertThat(table(i -> "1-Mar-%02d".formatted((40 + i % 66) % 100)).row(15)[0]).isEqualTo(born);
    Dataset wide = table(i -> 1800 + i % 200 + "-03-01");
    assertThatThrownBy(() -> encode(wide, "1-Mar-55"))
        .hasMessageContainingAll("column 'x'", "century");
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://%s.com/p/%d", "%s %d", "user%2$d@%1$s.org"})
  void valuesThatHardlyRecurGiveTheirWords(String form) throws IOException {
    assertThat(column(i -> form.formatted(word(i % 20), 1000 + i * i)).featureNames())
        .contains("x:" + word(7));
  }

  @Test
  void commonValuesAreCategoriesBesideTheWordsOfAll() throws IOException {
    Schema.Column column = column(i -> i % 2 == 0 ? "no comment" : word(i % 19) + " " + word(i));
    assertThat(column.categories()).containsExactly("no comment");
    assertThat(column.featureNames()).contains("x:" + word(7), "x:comment");
  }

  @Test
  void anEmptyColumnIsIgnoredWhateverItLaterHolds() throws IOException {
    assertThat(rows(read("x,y\ncalled back,2\n", predicting(table(_ -> "").schema()))))
        .containsExactly(": 2.0");
  }

  @Test
  void evenlySpacedWholeNumbersAreRowNumbersInAnyOrder() throws IOException {
    Random random = new Random(1);
    assertThat(column(i -> "" + (1000 + 3 * (i * 7 % 400))).name()).isEqualTo("y");
    assertThat(column(i -> "" + (int) (i * 1.3)).name()).isEqualTo("y");
    assertThat(column(i -> "" + (10 * (i + i / 9) + (i > 200 ? 50_000 : 0))).name()).isEqualTo("y");
    assertThat(column(_ -> "" + random.nextInt()).name()).isEqualTo("x");
    assertThat(column(i -> "" + i / 2).name()).isEqualTo("x");
  }

  @Test
  void allTextsShareOneCapOnTerms() throws IOException {
    Random random = new Random(1);
    IntFunction<String> prose =
        _ ->
            lines(12, _ -> word(random.nextInt(676)) + word(random.nextInt(20))).replace('\n', ' ');
    Dataset data =
        read(
            "a,b,c,label\n"
                + lines(
                    2000,
                    i ->
                        prose.apply(i)
                            + ","
                            + prose.apply(i)
                            + ","
                            + prose.apply(i)
                            + ","
                            + i % 600));
    assertThat(data.features()).isBetween(10_000, 16_386);
  }

  @Test
  void aSignBesideItsNameStillNamesTheLabel() throws IOException {
    assertThat(read("#Label,x,floor\n" + lines(40, i -> i % 2 + ",0.5," + i % 5)).labels())
        .hasSize(2);
  }

  @Test
  void aDashIsNoDurationAndNeitherAreMetres() throws IOException {
    assertThat(column(i -> i % 5 == 0 ? "-" : i % 90 + "s").missing()).containsExactly("-");
    assertThat(column(i -> i % 100 == 0 ? "4km" : i % 90 + "m").content())
        .isInstanceOf(Schema.Amounts.class);
    assertThatThrownBy(() -> encode(table(_ -> "2020-01-02"), Instant.MAX))
        .hasMessageContaining("column 'x': expected a date");
  }
}
