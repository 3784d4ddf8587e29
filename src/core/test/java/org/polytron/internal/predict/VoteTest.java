package org.polytron.internal.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.Blobs;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.model.Classifier;
import org.polytron.train.CceTrainer;

class VoteTest {
  /**
   * Half of the labels are random, so that members disagree on some rows and are sure of others.
   */
  private static Classifier unsureModel(Blobs blobs) {
    Random random = new Random(0);
    int[] labels = blobs.labels().clone();
    for (int row = 0; row < labels.length; row++) {
      labels[row] = row % 6 < 3 ? random.nextInt(Blobs.CLASSES) : labels[row];
    }
    return CceTrainer.builder()
        .candidates("hidden", "layer")
        .members(5)
        .epochs(10)
        .threads(1)
        .build()
        .fit(Dataset.of(blobs.rows(), labels));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 0.2})
  void leavingMembersOutChangesNoLabel(double density) {
    Blobs blobs = Blobs.of(600, 20, density);
    Classifier model = unsureModel(blobs);
    String[] ofAll =
        Arrays.stream(blobs.rows())
            .map(row -> model.top(row, 1).get(0).label())
            .toArray(String[]::new);

    assertThat(Model.of(model).members()).hasSizeGreaterThan(4);
    assertThat(model.predict(blobs.rows())).isEqualTo(ofAll);
    assertThat(model.predict(blobs.data())).isEqualTo(ofAll);
    assertThat(Arrays.stream(blobs.rows()).map(model::predict)).containsExactly(ofAll);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 41})
  void aRowThatOverflowsIsNamed(int row) {
    Blobs blobs = Blobs.of(60, 20, 1);
    Classifier model = unsureModel(blobs);
    blobs.rows()[row][3] = Float.POSITIVE_INFINITY;

    assertThatThrownBy(() -> model.predict(blobs.rows()))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageStartingWith("row " + (row + 1) + " ");
  }
}
