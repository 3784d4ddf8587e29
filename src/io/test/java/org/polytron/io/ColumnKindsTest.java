package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.model.Classifier;
import org.polytron.model.Explanation;
import org.polytron.train.CceTrainer;

class ColumnKindsTest extends ReadingFixture {
  private static final LocalDate START = LocalDate.of(2024, 1, 1);

  private Schema.Column column(IntFunction<String> cell, ReadOptions options) throws IOException {
    Dataset data =
        read(
            "x,y,label\n" + lines(300, i -> '"' + cell.apply(i) + "\"," + i % 3 + "," + i % 2),
            options);
    return ((Schema.Table) data.schema()).columns().get(0);
  }

  private Schema.Column column(IntFunction<String> cell) throws IOException {
    return column(cell, training);
  }

  private static String letters(int number) {
    return Integer.toString(number, 26)
        .chars()
        .mapToObj(c -> Character.toString('a' + Character.digit(c, 26)))
        .collect(Collectors.joining());
  }

  @Test
  void tellsProseFromCategoriesAndIds() throws IOException {
    assertThat(column(i -> "please call " + letters(i)).content()).isInstanceOf(Schema.Words.class);
    assertThat(column(i -> "配送が遅れています" + i).content()).isInstanceOf(Schema.Words.class);
    assertThat(column(i -> "New York " + letters(i % 40)).categories()).hasSize(40);
    assertThat(column(i -> "AB" + i + " 2CD").name()).isEqualTo("y");
    assertThat(column(i -> "AB" + i, training.withTexts(List.of("x"))).content())
        .isInstanceOf(Schema.Words.class);
    assertThat(column(i -> "[0, " + i % 3 + "]").categories()).hasSize(3);
  }

  @Test
  void poolsRareCategoriesAndUnseenOnes() throws IOException {
    Schema.Column column = column(i -> "m" + (i < 200 ? i / 2 : i));
    assertThat(column.categories()).hasSize(101).contains("m99", "(rare)").doesNotContain("m200");
    Schema schema = new Schema.Table(List.of(column), "label");
    assertThat(
            read("x\nm200\nunheard\n", predicting(schema))
                .row(1)[column.categories().indexOf("(rare)")])
        .isEqualTo(1);
  }

  @Test
  void oneLateCellShowsTheOrderOfDates() throws IOException {
    IntFunction<String> twofold = i -> (1 + i % 12) + "/" + (1 + i / 12 % 12) + "/2024";
    assertThat(column(i -> i == 299 ? "13/1/2024" : twofold.apply(i)).content())
        .isEqualTo(new Schema.Dates(true, false, true, 1975, false));
    assertThat(column(i -> i == 299 ? "1/13/2024" : twofold.apply(i)).content())
        .isEqualTo(new Schema.Dates(true, false, false, 1975, false));
    assertThatThrownBy(() -> column(twofold)).hasMessageContainingAll("column 'x'", "--date-order");
    assertThat(column(twofold, training.withDayFirst(false)).content())
        .isEqualTo(new Schema.Dates(true, false, false, 1975, false));
    assertThatThrownBy(() -> column(i -> i == 250 ? "2024-02-30" : START.plusDays(i).toString()))
        .hasMessageContainingAll("line 252", "column 'x'", "2024-02-30");
    assertThat(column(i -> i % 50 == 0 ? "never" : START.plusDays(i).toString()).missing())
        .containsExactly("never");
  }

  @Test
  void aLaterFileMayNotGuessTheOrder() throws IOException {
    Schema schema = new Schema.Table(List.of(column(i -> START.plusDays(i).toString())), "label");
    assertThat(refusal("x\n1/2/2024\n", predicting(schema))).contains("line 2", "--date-order");
    assertThat(read("x\n1/2/2024\n", predicting(schema).withDayFirst(true)).row(0))
        .containsExactly(read("x\n1 Feb 2024\n", predicting(schema)).row(0))
        .startsWith(19_754, 32);
  }

  @Test
  void readsListsOfOneLength() throws IOException {
    assertThat(rows(read("v,label\n\"[1.5, -2e1]\",a\n\"[ 3.\n  nan ]\",b\n,a\n")))
        .containsExactly("a: 1.5 -20.0", "b: 3.0 NaN", "a: NaN NaN");
    assertThatThrownBy(() -> column(i -> i == 280 ? "[1.5]" : "[0.5, " + i + "]"))
        .hasMessageContainingAll("line 282", "a list of 2 numbers, found one of 1");
    assertThatThrownBy(() -> column(i -> "[0.5 " + i + " ... 2.5]"))
        .hasMessageContaining("cut short");
  }

  @Test
  void findsAWeekdayAWordAndAMerchantAmongThousands() throws IOException {
    Random random = new Random(1);
    IntFunction<String> row =
        i -> {
          LocalDate day = START.plusDays(random.nextInt(700));
          int merchant = random.nextInt(3000);
          boolean word = random.nextBoolean();
          int votes =
              (day.getDayOfWeek().getValue() > 4 ? 1 : 0)
                  + (word ? 1 : 0)
                  + Integer.bitCount(merchant * 0x9e3779b9) % 2;
          return day
              + ",about "
              + letters(random.nextInt(500))
              + (word ? " refund " : " order ")
              + letters(random.nextInt(500))
              + ",M"
              + merchant
              + ","
              + (votes > 1);
        };
    Classifier model =
        CceTrainer.builder().build().fit(read("day,note,merchant,label\n" + lines(30_000, row)));
    // Any two of the three give at most 79%.
    assertThat(
            model
                .evaluate(
                    read(
                        "day,note,merchant,label\n" + lines(2000, row),
                        training.withSchema(model.schema())))
                .accuracy())
        .isGreaterThan(0.93);
    Explanation why =
        model.explain(
            Map.of("day", LocalDate.of(2024, 3, 9), "note", "About a REFUND", "merchant", "M7"), 3);
    assertThat(why.reasons())
        .extracting(reason -> reason.column() + " " + reason.word())
        .containsExactlyInAnyOrder("day ", "note refund", "merchant ");
  }
}
