package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.polytron.Blobs;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.kernel.Matrix;
import org.polytron.model.ProbabilisticClassifier;

class OnlineTrainerTest {
  private static final List<String> LABELS = List.of("2", "0", "1");

  private final Blobs blobs = Blobs.of(300, 8, 1);
  private final Dataset data = blobs.data();
  private final CceTrainer trainer = CceTrainer.builder().build();

  /** A data set of its own, which knows only the row's class. */
  private Dataset row(int i) {
    return Dataset.of(new float[][] {blobs.rows()[i]}, new int[] {blobs.labels()[i]});
  }

  @Test
  void batchesOfOneClassLearnWhatOneBatchOfAllDoes() {
    try (OnlineTrainer whole = trainer.online(LABELS).scaleBy(data);
        OnlineTrainer rowByRow = trainer.online(LABELS).scaleBy(data)) {
      for (int i = 0; i < data.rows(); i++) {
        rowByRow.partialFit(row(i));
      }
      ProbabilisticClassifier model = rowByRow.model();
      assertThat(model.labels()).isEqualTo(LABELS);
      assertThat(model.evaluate(data).accuracy()).isGreaterThan(0.9);
      assertThat(Parts.weights(model)).isEqualTo(Parts.weights(whole.partialFit(data).model()));
    }
  }

  @Test
  void theFirstBatchFixesTheScalingAndAModelStaysAsItWasTaken() {
    Dataset first = data.select(40, i -> 3 * i);
    try (OnlineTrainer online = CceTrainer.builder().scale(Scale.STANDARD).build().online(LABELS)) {
      ProbabilisticClassifier early = online.partialFit(first).model();
      Matrix before = Parts.weights(early);
      ProbabilisticClassifier late = online.partialFit(data).model();
      assertThat(Parts.scaling(late))
          .isEqualTo(ScalingFitter.fit(Scale.STANDARD, new ColumnStatistics(first)));
      assertThat(Parts.weights(early)).isEqualTo(before).isNotEqualTo(Parts.weights(late));
      assertThatIllegalStateException().isThrownBy(() -> online.scaleBy(data));
    }
  }

  @Test
  void learningGoesOnFromAModel() {
    ProbabilisticClassifier weak = Blobs.trainer().epochs(1).rate(1e-4).build().fit(data);
    try (OnlineTrainer online = trainer.online(weak)) {
      ProbabilisticClassifier model = online.partialFit(data).model();
      assertThat(Parts.layout(model)).isEqualTo(Parts.layout(weak));
      assertThat(Parts.scaling(model)).isEqualTo(Parts.scaling(weak));
      assertThat(model.evaluate(data).logLoss().orElseThrow())
          .isLessThan(weak.evaluate(data).logLoss().orElseThrow() / 2);
    }
  }

  @Test
  void whatAStreamCannotHonourIsRefused() {
    ProbabilisticClassifier model = Blobs.trainer().build().fit(data);
    Map.of(
            "startFrom",
            CceTrainer.builder().startFrom(model),
            "listener",
            CceTrainer.builder().listener(epoch -> true),
            "validation",
            CceTrainer.builder().validation(data),
            "epochs",
            CceTrainer.builder().epochs(3))
        .forEach((name, builder) ->
            assertThatThrownBy(() -> builder.build().online(LABELS))
                .isInstanceOf(InvalidSettingException.class)
                .hasMessageStartingWith(name));
    assertThatThrownBy(() -> CceTrainer.builder().contrast(4).build().online(model))
        .hasMessageContaining("contrast cannot be changed");
  }

  @Test
  void aBatchWithAnUnknownLabelIsRefusedWhole() {
    try (OnlineTrainer online = trainer.online(List.of("0", "1"))) {
      assertThatIllegalStateException().isThrownBy(online::model);
      Matrix before = Parts.weights(online.partialFit(data.select(0, 1, 3, 4)).model());
      assertThatIllegalArgumentException()
          .isThrownBy(() -> online.partialFit(data))
          .withMessageContaining("the label '2'");
      assertThat(Parts.weights(online.model())).isEqualTo(before);
    }
    assertThatIllegalArgumentException().isThrownBy(() -> trainer.online(List.of("1", "+1")));
  }
}
