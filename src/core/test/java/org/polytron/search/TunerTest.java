package org.polytron.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Model;
import org.polytron.model.Method;
import org.polytron.search.Tuner.Candidate;
import org.polytron.train.Trainer;
import org.polytron.train.TrainingListener;

/** The observer ends these searches, so that no result depends on the clock. */
class TunerTest {
  private static final Dataset DATA = CrossValidationTest.xor(200);

  /** The rate is too low for so few epochs, which leaves the search room to improve. */
  private static final Map<String, String> FIXED =
      Map.of("recipe", "paper", "epochs", "10", "init-scale", "0.5");

  @Test
  void returnsTheBestCandidateWithFlagsThatRepeatIt() {
    AtomicInteger seen = new AtomicInteger();
    Tuner.Result result =
        new Tuner(Method.CCE, FIXED, 2)
            .tune(DATA, Duration.ofHours(1), _ -> seen.incrementAndGet() < 40);

    assertThat(result.candidates())
        .hasSize(40)
        .extracting(Candidate::changes)
        .doesNotHaveDuplicates()
        .noneMatch(changes -> changes.containsKey("epochs"));
    assertThat(
            result.candidates().stream()
                .filter(c -> c.score().isScored())
                .map(c -> c.score().logLoss().orElseThrow()))
        .hasSizeGreaterThan(30)
        .isSorted();
    Candidate best = result.candidates().get(0);
    Candidate start =
        result.candidates().stream().filter(c -> c.changes().isEmpty()).findFirst().orElseThrow();
    assertThat(result.changes()).isEqualTo(best.changes());
    assertThat(best.score().accuracy()).isGreaterThan(start.score().accuracy() + 0.1);
    assertThat(
            Parts.weights(
                Trainer.of(Method.CCE, result.flags(), 1, TrainingListener.NONE).fit(DATA)))
        .isEqualTo(Parts.weights(result.model()));
  }

  @Test
  void withNoTimeItReturnsTheDefaultModel() {
    Tuner.Result result = new Tuner(Method.LVQ, Map.of(), 1).tune(DATA, Duration.ZERO);
    assertThat(result.candidates()).isEmpty();
    assertThat(Parts.weights(result.model()))
        .isEqualTo(
            Parts.weights(Trainer.of(Method.LVQ, Map.of(), 1, TrainingListener.NONE).fit(DATA)));
  }

  @Test
  void theLastFitSpendsWhatIsLeftAsEffort() {
    Dataset data = CrossValidationTest.xor(1200);
    // So much is fixed that the search soon has nothing left to try.
    Map<String, String> fixed =
        new HashMap<>(
            Map.of(
                "candidates",
                "linear",
                "scale",
                "standard",
                "neurons",
                "2",
                "hidden",
                "none",
                "bins",
                "0",
                "rate",
                "0.2",
                "batch",
                "64",
                "init-scale",
                "0.5"));
    List.of("noise", "dropout", "weight-decay", "gain-rate", "average")
        .forEach(flag -> fixed.put(flag, "0"));
    Tuner.Result result = new Tuner(Method.CCE, fixed, 2).tune(data, Duration.ofHours(1));
    assertThat(result.changes()).isEqualTo(Map.of("effort", "64"));
    assertThat(Model.of(result.model()).members()).hasSize(40);
    assertThat(
            Parts.hash(Trainer.of(Method.CCE, result.flags(), 1, TrainingListener.NONE).fit(data)))
        .isEqualTo(Parts.hash(result.model()));
  }
}
