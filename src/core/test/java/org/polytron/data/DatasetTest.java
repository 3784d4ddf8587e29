package org.polytron.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.polytron.internal.encode.Rows;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.rows.StoredRows;

class DatasetTest {
  private final Dataset data =
      Dataset.of(new float[][] {{0}, {1}, {2}, {3}}, new String[] {"b", "a", "c", "a"});

  @Test
  void viewsOfViewsKeepRowsLabelsAndWeightsTogether() {
    Dataset view = data.select(3, 2, 0).withWeights(new float[] {30, 20, 0}).select(1, 1, 0);
    assertThat(Rows.of(view)).isDeepEqualTo(new double[][] {{2}, {2}, {3}});
    assertThat(Rows.labels(view)).containsExactly("c", "c", "a");
    assertThat(List.of(view.weightOf(0), view.weightOf(2))).containsExactly(20f, 30f);
    assertThat(view.classCounts()).containsExactly(1, 0, 2);
    assertThatThrownBy(() -> view.row(3)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void aSampleRepeatsNoRow() {
    assertThat(Arrays.stream(Rows.of(data.sample(3, 1))).map(row -> row[0]).distinct()).hasSize(3);
    assertThat(data.sample(9, 1).rows()).isEqualTo(4);
  }

  @Test
  void classesCanBeRenumberedAndRestricted() {
    Dataset renumbered = data.withLabels(List.of("z", "c"));
    assertThat(renumbered.labels()).containsExactly("z", "c", "a", "b");
    assertThat(Rows.labels(renumbered)).isEqualTo(Rows.labels(data));
    assertThat(StoredRows.of(data.select(1, 2)).withOnlyLabels(List.of("c", "a")).classCounts())
        .containsExactly(1, 1);
    refuses("the label 'b'", () -> StoredRows.of(data).withOnlyLabels(List.of("c", "a")));
  }

  @Test
  void spellingsOfAWholeNumberAreOneClass() {
    Labels labels =
        new Labels(
            List.of("+1", "1", "1.0", "1e0", "1.1", "1.10", "007", "7", "-0", "0", "A", "a"));
    assertThat(labels.names()).containsExactly("+1", "1.1", "1.10", "007", "7", "-0", "A", "a");
    assertThat(labels.indexOf("1.")).isZero();
    assertThat(labels.indexOf("2")).isEqualTo(-1);
  }

  @Test
  void classesAreSortedByValueOnlyIfAllAreNumbers() {
    assertThat(labelled("10", "-1", "9.5").labels()).containsExactly("-1", "9.5", "10");
    assertThat(labelled("9", "x", "10").labels()).containsExactly("10", "9", "x");
  }

  private static Dataset labelled(String... labels) {
    return Dataset.of(new float[labels.length][1], labels);
  }

  @Test
  void spellingsOfOneClassTakeTheCommonestNameInAnyOrder() {
    List<String> labels =
        Arrays.asList("TRUE", "True", "True", "no", "NO.", ">5K.", ">5K", "CO", "Co", "a", "A");
    for (int seed = 0; seed < 5; seed++) {
      Collections.shuffle(labels, new Random(seed));
      Dataset spelt = labelled(labels.toArray(new String[0]));
      assertThat(spelt.labels()).containsExactly(">5K", "A", "CO", "Co", "True", "a", "no");
      assertThat(spelt.classCounts()).containsExactly(2, 1, 1, 1, 3, 1, 2);
    }
  }

  @Test
  void aLabelFindsTheOneClassThatItIsAnotherSpellingOf() {
    Dataset test = labelled("CAT.", "Co.", "co", "a", "FALSE");
    assertThat(Rows.labels(test.withLabels(List.of("cat", "CO", "Co", "A", "false"))))
        .containsExactly("cat", "Co", "co", "a", "false");
  }

  @Test
  void aSelectionIsLabelledIfItsOwnRowsAre() {
    DatasetBuilder builder = new DatasetBuilder();
    builder.add(new float[] {1}, "a", 1);
    builder.add(new float[] {2}, null, 1);
    Dataset partly = builder.build();
    assertThat(partly.isLabelled()).isFalse();
    assertThat(partly.select(0).isLabelled()).isTrue();
    assertThat(partly.select(1).isLabelled()).isFalse();
  }

  @Test
  void badRowsAreRefusedWithTheirPlace() {
    refuses(
        "row 1: expected 1 features, found 2",
        () -> Dataset.of(new float[][] {{1}, {1, 2}}, new int[2]));
    refuses(
        "row 1: value: expected a finite",
        () -> Dataset.of(new float[][] {{1}, {Float.NaN}}, new int[2]));
    refuses("found 1.0E300", () -> Rows.data(new double[] {1e300}));
    refuses("each of 1 rows, found 2", () -> Dataset.of(new float[1][1], new int[2]));
    refuses("weight: expected", () -> data.withWeights(new float[] {1, 1, -1, 1}));
    refuses(
        "more than 3, found 3",
        () -> new DatasetBuilder().add(new int[] {3, 3}, new double[2], 2, "a", 1));
  }

  @Test
  void sizesPastTheLimitsAreRefusedBeforeTheyAreAllocated() {
    refuses(
        "limit",
        () -> new DatasetBuilder().add(new int[] {Integer.MAX_VALUE}, new double[] {1}, 1, "a", 1));
    refuses("limit", () -> Limits.checkWeights(Limits.MAX_FEATURES, 1000, 1));
    refuses("limit", () -> Limits.checkWeights(Limits.MAX_FEATURES, Long.MAX_VALUE, 1));
    refuses("-Xmx", () -> Limits.checkWeights(1_000_000, 1000, 100_000));
    DatasetBuilder builder = new DatasetBuilder();
    refuses(
        "an id",
        () -> {
          for (int k = 0; k <= Limits.MAX_CLASSES; k++) {
            builder.add(new float[0], "c" + k, 1);
          }
        });
  }

  @Test
  void aSchemaRefusesFeaturesThatMeanSomethingElse() {
    Schema table =
        new Schema.Table(
            List.of(new Schema.Column("x", List.of()), new Schema.Column("c", List.of("p", "q"))),
            "y");
    assertThat(table.featureNames()).containsExactly("x", "c=p", "c=q");
    refuses("columns or categories", () -> table.checkAccepts(new Schema.Table(List.of(), "y")));
    refuses("has 2 features and the model 3", () -> table.checkAccepts(new Schema.Plain(2)));
    refuses("count from 0", () -> new Schema.Indexed(3, 1).checkAccepts(new Schema.Indexed(3, 0)));
  }

  private static void refuses(String message, ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(InvalidDataException.class).hasMessageContaining(message);
  }
}
