package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.Blobs;
import org.polytron.Listeners;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.model.ProbabilisticClassifier;

class CceTrainerTest {
  private final Dataset data = Blobs.of(120, 6, 1).data();

  private Matrix weights(CceTrainer.Builder trainer) {
    return Parts.weights(trainer.build().fit(data));
  }

  @Test
  void theSeedDecidesTheWeights() {
    assertThat(weights(Blobs.trainer().seed(Long.MIN_VALUE)))
        .isEqualTo(weights(Blobs.trainer().seed(Long.MIN_VALUE)))
        .isNotEqualTo(weights(Blobs.trainer().seed(1)));
  }

  @ParameterizedTest
  @CsvSource({"DEFAULT, 1", "DEFAULT, 0.1", "PAPER, 1"})
  void thePrintedFlagsRepeatTheRun(Recipe recipe, double density) {
    Dataset rows = Blobs.of(120, 30, density).data();
    Map<String, String> printed = new HashMap<>();
    TrainingListener printer = Listeners.ofPlan(printed::putAll);
    Classifier model =
        CceTrainer.builder()
            .recipe(recipe)
            .epochs(4)
            .seed(5)
            .balancedClasses()
            .listener(printer)
            .build()
            .fit(rows);
    Classifier again = CceTrainer.builder().set(printed).build().fit(rows);
    assertThat(Parts.weights(again)).isEqualTo(Parts.weights(model));
    assertThat(Parts.scaling(again)).isEqualTo(Parts.scaling(model));
  }

  @Test
  void neuronsAreCountedByLabelAndBoundedByRows() {
    Dataset awkward = Dataset.of(new float[][] {{1}, {2}, {3}}, new String[] {"a,b", "c=d", "e\\"});
    assertThat(
            Parts.layout(
                    Blobs.trainer()
                        .neuronsPerClass(Map.of("a,b", 2, "e\\", 3))
                        .build()
                        .fit(awkward))
                .counts())
        .containsExactly(2, 6, 3);
    assertThat(
            Parts.layout(
                    Blobs.trainer().set("neurons", "9,1=2").rowsPerNeuron(10).build().fit(data))
                .counts())
        .containsExactly(4, 2, 4);
    assertThat(Blobs.trainer().neuronsPerClass(1).build().fit(data).method()).isEqualTo(Method.CE);
  }

  @Test
  void kMeansAloneAlreadySeparatesClusters() {
    Classifier model =
        Blobs.trainer().init(Init.KMEANS).initScale(8).epochs(1).rate(1e-30).build().fit(data);
    assertThat(model.evaluate(data).accuracy()).isGreaterThan(0.9);
  }

  @Test
  void earlyStoppingReturnsTheBestEpoch() {
    Dataset all = Blobs.of(200, 2, 1).data();
    Dataset validation = all.select(150, i -> 50 + i);
    List<Epoch> epochs = new ArrayList<>();
    Classifier model =
        Blobs.trainer()
            .rate(5)
            .epochs(100)
            .validation(validation)
            .patience(3)
            .listener(epochs::add)
            .build()
            .fit(all.select(50, i -> i));
    Epoch best =
        epochs.stream()
            .min(Comparator.comparingDouble(e -> e.validationLoss().orElseThrow()))
            .orElseThrow();
    assertThat(epochs).hasSize(best.number() + 3).hasSizeLessThan(100);
    assertThat(model.evaluate(validation).logLoss()).isEqualTo(best.validationLoss());
    assertThat(best.validationAccuracy()).hasValue(model.evaluate(validation).accuracy());
  }

  @Test
  void cancellingReturnsTheModelAsItStands() {
    assertThat(weights(Blobs.trainer().epochs(100).listener(epoch -> epoch.number() < 2)))
        .isEqualTo(weights(Blobs.trainer().epochs(2)));
  }

  @Test
  void divergenceNamesTheEpochAndTheCure() {
    assertThatThrownBy(() -> weights(Blobs.trainer().scale(Scale.NONE).rate(3e38)))
        .isInstanceOfSatisfying(DivergenceException.class, e -> assertThat(e.epoch()).isOne())
        .hasMessageContainingAll("epoch 1", "lower the rate");
  }

  @Test
  void startFromKeepsTheWeightsClassesAndScalingAndLearnsOn() {
    ProbabilisticClassifier first =
        Blobs.trainer().epochs(1).rate(0.05).neuronsPerClass(2).build().fit(data);
    Dataset twoClasses = data.select(1, 2, 4, 5);
    Classifier still = CceTrainer.builder().startFrom(first).rate(1e-30).build().fit(twoClasses);
    assertThat(Parts.weights(still).row(0))
        .containsExactly(Parts.weights(first).row(0), within(1e-20f));
    assertThat(still.labels()).isEqualTo(first.labels());
    assertThat(Parts.scaling(still)).isEqualTo(Parts.scaling(first));
    Classifier further = CceTrainer.builder().startFrom(first).epochs(5).build().fit(data);
    assertThat(further.evaluate(data).logLoss().orElseThrow())
        .isLessThan(first.evaluate(data).logLoss().orElseThrow());
  }

  @Test
  void goingOnRecordsWhatTheModelFixedAndRefusesToChangeIt() {
    ProbabilisticClassifier first = Blobs.trainer().contrast(2).build().fit(data);
    assertThat(Blobs.trainer().startFrom(first).build().fit(data).provenance())
        .containsEntry("contrast", "2");
    refuses(
        "contrast cannot be changed", () -> Blobs.trainer().startFrom(first).contrast(4).build());
  }

  @Test
  void badSettingsAreRefusedByName() {
    refuses(
        "epochs: expected a whole number from 1 to 1000000, found 0",
        () -> Blobs.trainer().epochs(0));
    refuses("rate: expected a number", () -> Blobs.trainer().rate(Double.NaN));
    refuses("neurons: expected a whole number", () -> Blobs.trainer().set("neurons", "a=1.5"));
    refuses(
        "optimizer: expected one of sgd, adam, muon, pa, found rms",
        () -> Blobs.trainer().set("optimizer", "rms"));
    refuses("no setting 'speed'", () -> Blobs.trainer().set("speed", "9"));
    refuses(
        "neurons: the data has no label 'x'",
        () -> weights(Blobs.trainer().neuronsPerClass(Map.of("x", 2))));
    refuses("patience", () -> weights(Blobs.trainer().patience(2)));
    refuses("found both", () -> weights(Blobs.trainer().validation(data).validationShare(0.1)));
    refuses("batch: expected 1", () -> weights(Blobs.trainer().optimizer(Optimizer.PA).batch(2)));
  }

  @Test
  void dataWithNothingToLearnIsRefused() {
    CceTrainer trainer = Blobs.trainer().build();
    refuses("no rows", () -> trainer.fit(data.select()));
    refuses("only one class, '1'", () -> trainer.fit(data.select(1, 4)));
    refuses("weight 0", () -> trainer.fit(data.withWeights(new float[120])));
    refuses("no features", () -> trainer.fit(Dataset.of(new float[2][0], new int[] {0, 1})));
  }

  private static void refuses(String message, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }
}
