package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.Family;
import org.polytron.Listeners;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.model.Classifier;
import org.polytron.model.ProbabilisticClassifier;

/** Runs with bins, hidden layers and several members. */
class MembersTest {
  private static final Dataset DATA = Family.QUADRANTS.draw(300, 4, 1);

  private static CceTrainer.Builder trainer() {
    return CceTrainer.builder()
        .candidates("layer", "hidden", "gated")
        .members(2)
        .epochs(4)
        .noise(0.1);
  }

  @Test
  void threadsChangeNothing() {
    assertThat(Parts.hash(trainer().threads(3).build().fit(DATA)))
        .isEqualTo(Parts.hash(trainer().threads(1).build().fit(DATA)));
  }

  @Test
  void aRunGoesOnFromEveryStateToTheSameBits() {
    List<TrainingState> states = new ArrayList<>();
    String expected =
        Parts.hash(trainer().listener(Listeners.ofStates(states::add)).build().fit(DATA));
    assertThat(states)
        .hasSizeGreaterThan(4)
        .allSatisfy(state ->
            assertThat(Parts.hash(CceTrainer.builder().build().resume(state, DATA)))
                .isEqualTo(expected));
  }

  @Test
  void theProbabilitiesAreTheMeanOfTheMembers() {
    Model model = Model.of(trainer().candidates("hidden").build().fit(DATA));
    double mean = 0;
    for (Member member : model.members()) {
      mean += model.keeping(List.of(member)).classifier().classScores(DATA.row(0))[0] / 2;
    }
    assertThat(model.members()).hasSize(2);
    assertThat((double) model.classifier().classScores(DATA.row(0))[0])
        .isCloseTo(mean, within(1e-6));
  }

  @Test
  void theOutOfFoldScoreIsNotFooledByLabelsThatMeanNothing() {
    Family chance = (random, x) -> Family.gaussian(random, x) != null && random.nextBoolean();
    Classifier model = CceTrainer.builder().patience(0).build().fit(chance.draw(400, 30, 1));
    assertThat(Double.parseDouble(model.provenance().get("validation-accuracy")))
        .isBetween(0.4, 0.6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hidden", "gated"})
  void learningGoesOnFromEveryMember(String candidate) {
    ProbabilisticClassifier weak =
        trainer().candidates(candidate).epochs(1).rate(0.01).build().fit(DATA);
    double before = Family.QUADRANTS.test(weak).accuracy();
    Classifier next = CceTrainer.builder().startFrom(weak).rate(0.06).epochs(20).build().fit(DATA);
    assertThat(Model.of(next).members()).hasSize(2);
    assertThat(Family.QUADRANTS.test(next).accuracy()).isGreaterThan(before + 0.1);
    try (OnlineTrainer online = CceTrainer.builder().rate(0.06).build().online(weak)) {
      Classifier streamed = online.partialFit(Family.QUADRANTS.draw(5000, 4, 3)).model();
      assertThat(Model.of(streamed).members()).hasSize(2);
      assertThat(Family.QUADRANTS.test(streamed).accuracy()).isGreaterThan(before + 0.1);
    }
  }
}
