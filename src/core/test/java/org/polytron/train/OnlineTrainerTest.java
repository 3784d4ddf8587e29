package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.polytron.Blobs;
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
      assertThat(model.parts().weights())
          .isEqualTo(whole.partialFit(data).model().parts().weights());
    }
  }

  @Test
  void theFirstBatchFixesTheScalingAndAModelStaysAsItWasTaken() {
    Dataset first = data.select(40, i -> 3 * i);
    try (OnlineTrainer online = CceTrainer.builder().scale(Scale.STANDARD).build().online(LABELS)) {
      ProbabilisticClassifier early = online.partialFit(first).model();
      Matrix before = early.parts().weights();
      ProbabilisticClassifier late = online.partialFit(data).model();
      assertThat(late.scaling())
          .isEqualTo(ScalingFitter.fit(Scale.STANDARD, new ColumnStatistics(first)));
      assertThat(early.parts().weights()).isEqualTo(before).isNotEqualTo(late.parts().weights());
      assertThatIllegalStateException().isThrownBy(() -> online.scaleBy(data));
    }
  }

  @Test
  void learningGoesOnFromAModel() {
    ProbabilisticClassifier weak = Blobs.trainer().epochs(1).rate(1e-4).build().fit(data);
    try (OnlineTrainer online = trainer.online(weak)) {
      ProbabilisticClassifier model = online.partialFit(data).model();
      assertThat(model.layout()).isEqualTo(weak.layout());
      assertThat(model.scaling()).isEqualTo(weak.scaling());
      assertThat(model.evaluate(data).logLoss().orElseThrow())
          .isLessThan(weak.evaluate(data).logLoss().orElseThrow() / 2);
    }
  }

  @Test
  void aBatchWithAnUnknownLabelIsRefusedWhole() {
    try (OnlineTrainer online = trainer.online(List.of("0", "1"))) {
      assertThatIllegalStateException().isThrownBy(online::model);
      Matrix before = online.partialFit(data.select(0, 1, 3, 4)).model().parts().weights();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> online.partialFit(data))
          .withMessageContaining("the label '2'");
      assertThat(online.model().parts().weights()).isEqualTo(before);
    }
    assertThatIllegalArgumentException().isThrownBy(() -> trainer.online(List.of("1", "+1")));
  }
}
