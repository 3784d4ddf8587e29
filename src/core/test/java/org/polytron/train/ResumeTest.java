package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.Blobs;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.kernel.Matrix;

class ResumeTest {
  @ParameterizedTest
  @CsvSource({"SGD, 7, 1", "SGD, 7, 0.1", "ADAM, 7, 1", "ADAM, 7, 0.1", "ADAM, 40, 1", "PA, 1, 1"})
  void aRunGoesOnFromAnyStepToTheSameBits(Optimizer optimizer, int batch, double density) {
    Dataset data = Blobs.of(batch == 1 ? 12 : 60, 20, density).data();
    CceTrainer trainer =
        Blobs.trainer()
            .optimizer(optimizer)
            .batch(batch)
            .schedule(Schedule.LINEAR)
            .weightDecay(2)
            .noise(0.2)
            .dropout(0.2)
            .temperature(2)
            .build();
    Matrix expected = trainer.fit(data).parts().weights();
    TrainingState state = trainer.prepare(data, data.rows());
    while (state.step() < state.plan().steps()) {
      assertThat(resume(state, data)).as("from step %d", state.step()).isEqualTo(expected);
      try (TrainingRun run = new TrainingRun(state, 1)) {
        run.advance(data, 1);
        state = run.state();
      }
    }
    assertThat(resume(state, data)).isEqualTo(expected);
  }

  @Test
  void aListenersStatesKeepTheSplitTheHistoryAndTheBestEpoch() {
    Dataset data = Blobs.of(60, 2, 1).data();
    List<TrainingState> states = new ArrayList<>();
    TrainingListener keeper =
        new TrainingListener() {
          @Override
          public boolean onEpoch(Epoch epoch) {
            return true;
          }

          @Override
          public boolean onProgress(double done, Supplier<TrainingState> state) {
            return states.add(state.get());
          }
        };
    Matrix expected =
        Blobs.trainer()
            .rate(5)
            .epochs(50)
            .batch(4)
            .validationShare(0.3)
            .patience(2)
            .listener(keeper)
            .build()
            .fit(data)
            .parts()
            .weights();
    assertThat(states.get(states.size() - 1).history()).hasSizeBetween(3, 49);
    assertThat(states).allSatisfy(state -> assertThat(resume(state, data)).isEqualTo(expected));
  }

  @Test
  void otherDataIsRefused() {
    Blobs blobs = Blobs.of(30, 4, 1);
    TrainingState state = Blobs.trainer().build().prepare(blobs.data(), 30);
    Dataset reversed = blobs.data().select(30, i -> 29 - i);
    blobs.rows()[7][1] += 0.01f;
    for (Dataset other : List.of(reversed, blobs.data())) {
      assertThatThrownBy(() -> resume(state, other))
          .isInstanceOf(InvalidDataException.class)
          .hasMessageContaining("not the data");
    }
  }

  private static Matrix resume(TrainingState state, Dataset data) {
    return CceTrainer.builder().build().resume(state, data).parts().weights();
  }
}
