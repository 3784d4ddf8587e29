package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.Blobs;
import org.polytron.Listeners;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.fit.Run;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.recipe.Job;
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
    Matrix expected = Parts.weights(trainer.fit(data));
    RunState state = Parts.start(trainer, data);
    while (state.done() < 1) {
      assertThat(resume(state, data)).as("from %s", state.done()).isEqualTo(expected);
      try (Run run = new Run(state.outline(), state.members().get(0), Job::learner, 1)) {
        run.advance(run.source(data), 1);
        state = state.with(List.of(run.state()), List.of());
      }
    }
    assertThat(resume(state, data)).isEqualTo(expected);
  }

  @Test
  void aListenersStatesKeepTheSplitTheHistoryAndTheBestEpoch() {
    Dataset data = Blobs.of(60, 2, 1).data();
    List<TrainingState> states = new ArrayList<>();
    Matrix expected =
        Parts.weights(
            Blobs.trainer()
                .rate(5)
                .epochs(50)
                .batch(4)
                .validationShare(0.3)
                .patience(2)
                .listener(Listeners.ofStates(states::add))
                .build()
                .fit(data));
    assertThat(states.getLast().history()).hasSizeBetween(3, 49);
    assertThat(states).allSatisfy(state -> assertThat(resume(state, data)).isEqualTo(expected));
  }

  @Test
  void otherDataIsRefused() {
    Blobs blobs = Blobs.of(30, 4, 1);
    TrainingState state = Parts.start(Blobs.trainer().build(), blobs.data());
    Dataset reversed = blobs.data().select(30, i -> 29 - i);
    blobs.rows()[7][1] += 0.01f;
    for (Dataset other : List.of(reversed, blobs.data())) {
      assertThatThrownBy(() -> resume(state, other))
          .isInstanceOf(InvalidDataException.class)
          .hasMessageContaining("not the data");
    }
  }

  @Test
  void otherSettingsAndOtherMethodsAreRefused() {
    Dataset data = Blobs.of(30, 4, 1).data();
    TrainingState state = Parts.start(Blobs.trainer().build(), data);
    assertThat(Parts.weights(Blobs.trainer().build().resume(state, data)))
        .isEqualTo(resume(state, data));
    assertThatThrownBy(() -> Blobs.trainer().epochs(9).build().resume(state, data))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining("epochs=9");
    assertThatThrownBy(() -> LvqTrainer.builder().build().resume(state, data))
        .hasMessageContaining("lvq cannot resume a run of cce");
  }

  private static Matrix resume(TrainingState state, Dataset data) {
    return Parts.weights(CceTrainer.builder().build().resume(state, data));
  }
}
