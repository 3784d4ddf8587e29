package org.polytron.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.polytron.Listeners;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Predictor;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.model.ProbabilisticClassifier;

/** What every method promises. */
@ParameterizedClass
@EnumSource(Method.class)
class MethodContractTest {
  private static final Dataset TRAIN = blobs(300, 20, 1, 1);
  private static final Dataset TEST = blobs(150, 20, 1, 2);
  private static final Map<String, String> SHORT =
      Map.of("recipe", "paper", "epochs", "4", "rate", "0.02");

  private final Method method;

  MethodContractTest(Method method) {
    this.method = method;
  }

  /** Three classes, each high on a third of the features, of which some share is filled in. */
  static Dataset blobs(int count, int features, double density, long seed) {
    Random random = new Random(seed);
    float[][] rows = new float[count][features];
    int[] labels = new int[count];
    for (int i = 0; i < count; i++) {
      labels[i] = i % 3;
      for (int j = 0; j < features; j++) {
        double value = (j % 3 == labels[i] ? 3 : 0) + 0.5 * random.nextGaussian();
        rows[i][j] = random.nextDouble() < density ? (float) value : 0;
      }
    }
    return Dataset.of(rows, labels);
  }

  private Trainer trainer(Map<String, String> flags, int threads, TrainingListener listener) {
    Map<String, String> all =
        new HashMap<>(method == Method.CCE ? Map.of("neurons", "3") : Map.of());
    all.putAll(flags);
    return Trainer.of(method, all, threads, listener);
  }

  private Classifier fit(Map<String, String> flags, Dataset data) {
    return trainer(flags, 1, TrainingListener.NONE).fit(data);
  }

  private static Map<String, String> shortWith(String flag, String value) {
    Map<String, String> flags = new HashMap<>(SHORT);
    flags.put(flag, value);
    return flags;
  }

  @Test
  void learnsWithNoSettingGiven() {
    Classifier model = fit(Map.of(), TRAIN);
    assertThat(model.method()).isEqualTo(method);
    assertThat(model.evaluate(TEST).accuracy()).isGreaterThan(0.97);
    assertThat(model instanceof ProbabilisticClassifier).isEqualTo(method.hasProbabilities());
  }

  @Test
  void learnsFromSparseRows() {
    Classifier model = fit(Map.of(), blobs(600, 60, 0.2, 1));
    assertThat(Parts.scaling(model).sparse()).isTrue();
    assertThat(model.evaluate(blobs(150, 60, 0.2, 2)).accuracy()).isGreaterThan(0.85);
  }

  @Test
  void theSeedDecidesTheWeightsAndTheThreadsDoNot() {
    Dataset wide = blobs(300, 150, 1, 1);
    var weights = Parts.weights(fit(SHORT, wide));
    assertThat(Parts.weights(trainer(SHORT, 3, TrainingListener.NONE).fit(wide)))
        .isEqualTo(weights);
    assertThat(Parts.weights(fit(shortWith("seed", "1"), wide))).isNotEqualTo(weights);
  }

  @Test
  void thePlannedFlagsRepeatTheRun() {
    Map<String, String> plan = new HashMap<>();
    TrainingListener listener = Listeners.ofPlan(plan::putAll);
    Classifier model = trainer(Map.of(), 1, listener).fit(TRAIN);
    assertThat(Parts.weights(fit(plan, TRAIN))).isEqualTo(Parts.weights(model));
  }

  @Test
  void aRowGetsTheSameClassAloneInABatchAndFromACopyOfTheModel() {
    Classifier model = fit(SHORT, TRAIN);
    String[] together = model.predict(TEST);
    assertThat(Model.of(model).classifier().predict(TEST)).isEqualTo(together);
    for (int i = 0; i < together.length; i++) {
      assertThat(model.predict(TEST.row(i))).isEqualTo(together[i]);
      assertThat(Predictor.of(model).rank(model.classScores(TEST.row(i)), 1).get(0).label())
          .isEqualTo(together[i]);
    }
  }

  @Test
  void theListenerHearsEachEpochAndCanCancel() {
    List<Epoch> epochs = new ArrayList<>();
    Classifier model =
        trainer(
                shortWith("validation-share", "0.2"),
                1,
                epoch -> epochs.add(epoch) && epoch.number() < 2)
            .fit(TRAIN);
    assertThat(epochs).extracting(Epoch::number).containsExactly(1, 2);
    assertThat(epochs.getLast().millis()).isPositive();
    assertThat(epochs.getLast().validationAccuracy().orElseThrow()).isGreaterThan(0.9);
    assertThat(epochs.getLast().validationLoss().isPresent()).isEqualTo(method.hasProbabilities());
    assertThat(model.evaluate(TEST).accuracy()).isGreaterThan(0.9);
  }

  @Test
  void aRunGoesOnFromAnyStateToTheSameBits() {
    List<TrainingState> states = new ArrayList<>();
    Map<String, String> flags = shortWith("validation-share", "0.2");
    flags.put("patience", "2");
    Dataset data = blobs(4000, 6, 1, 1);
    Classifier whole = trainer(flags, 1, Listeners.ofStates(states::add)).fit(data);
    assertThat(states).hasSizeGreaterThan(3);
    for (TrainingState state : states) {
      Classifier resumed =
          new Job(method, Settings.NONE, 2, TrainingListener.NONE).resume(RunState.of(state), data);
      assertThat(Model.of(resumed)).isEqualTo(Model.of(whole));
    }
  }

  @Test
  void anInterruptEndsTheFitAndStaysSet() {
    List<Epoch> epochs = new ArrayList<>();
    TrainingListener interrupter =
        epoch -> {
          Thread.currentThread().interrupt();
          return epochs.add(epoch);
        };
    assertThatThrownBy(() -> trainer(SHORT, 2, interrupter).fit(TRAIN))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(epochs).hasSize(1);
  }

  @Test
  void provenanceTellsOneDataSetFromAnother() {
    assertThat(fit(SHORT, TRAIN).provenance().get("data-hash"))
        .isEqualTo(fit(shortWith("seed", "1"), TRAIN).provenance().get("data-hash"))
        .isNotEqualTo(fit(SHORT, TEST).provenance().get("data-hash"));
  }

  @Test
  void rowsOfWeightZeroTeachNothing() {
    double[][] rows = new double[900][];
    String[] labels = new String[rows.length];
    float[] weights = new float[rows.length];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = TRAIN.row(i % 300);
      labels[i] = Integer.toString((i + (i < 300 ? 0 : 1)) % 3);
      weights[i] = i < 300 ? 1 : 0;
    }
    Dataset mostlyWrong = Dataset.of(rows, labels);
    assertThat(fit(SHORT, mostlyWrong.withWeights(weights)).evaluate(TEST).accuracy())
        .isGreaterThan(0.97);
    assertThat(fit(SHORT, mostlyWrong).evaluate(TEST).accuracy()).isLessThan(0.6);
  }

  @Test
  void aClassWithNoRowsIsKeptAndNotPredicted() {
    Dataset twoClasses = TRAIN.select(200, i -> i / 2 * 3 + i % 2);
    Classifier model = fit(SHORT, twoClasses);
    assertThat(model.labels()).containsExactly("0", "1", "2");
    assertThat(model.predict(TEST)).doesNotContain("2");
  }

  @Test
  void refusesWhatCannotBeLearnt() {
    assertThatThrownBy(() -> fit(SHORT, TRAIN.select()))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("no rows");
    assertThatThrownBy(() -> fit(SHORT, TRAIN.select(0, 3)))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("one class");
    assertThatThrownBy(() -> fit(Map.of("epochs", "0"), TRAIN))
        .hasMessageContaining("epochs: expected");
    assertThatThrownBy(
            () -> fit(Map.of(method == Method.AAMSE ? "neurons" : "outputs", "1"), TRAIN))
        .hasMessageContaining("there is no setting");
  }

  @Test
  void refusesToScoreARowThatIsNotFinite() {
    float[] row = new float[20];
    Arrays.fill(row, Float.POSITIVE_INFINITY);
    Classifier model = fit(SHORT, TRAIN);
    assertThatThrownBy(() -> model.predict(row)).isInstanceOf(InvalidDataException.class);
  }
}
