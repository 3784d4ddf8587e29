package org.polytron.internal.recipe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.polytron.Family.LINE;
import static org.polytron.Family.QUADRANTS;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.Blobs;
import org.polytron.Family;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;
import org.polytron.train.CceTrainer;
import org.polytron.train.Epoch;
import org.polytron.train.Optimizer;
import org.polytron.train.Recipe;
import org.polytron.train.TrainingListener;

/** What the default recipe's settings and candidates are there to do. */
class SettingEffectsTest {
  @Test
  void gainsMuteTheColumnsThatTellNothing() {
    Dataset data = QUADRANTS.draw(600, 30, 1);
    double with = loss(QUADRANTS, one("smooth").gainRate(2), data);
    assertThat(with).isLessThan(0.7 * loss(QUADRANTS, one("smooth").gainRate(0), data));
  }

  @Test
  void hiddenDropoutKeepsANetworkFromLearningNoiseByHeart() {
    Family noise =
        (random, x) -> {
          Family.gaussian(random, x);
          return random.nextBoolean();
        };
    Dataset data = noise.draw(400, 8, 1);
    double without =
        one("smooth")
            .folds(0)
            .hiddenDropout(0)
            .build()
            .fit(data)
            .evaluate(data)
            .logLoss()
            .orElseThrow();
    double with =
        one("smooth")
            .folds(0)
            .hiddenDropout(0.7)
            .build()
            .fit(data)
            .evaluate(data)
            .logLoss()
            .orElseThrow();
    assertThat(with).isGreaterThan(without + 0.1);
  }

  /** With one step an epoch, the mean takes 4 / (t + 3) of step t's weights. */
  @Test
  void theAverageIsARunningMeanOfTheStepsWeights() {
    Dataset data = Blobs.of(40, 3, 1).data();
    double expected = 0;
    for (int steps = 1; steps <= 4; steps++) {
      expected +=
          4.0
              / (steps + 3)
              * (Parts.weights(Blobs.trainer().batch(40).epochs(steps).build().fit(data)).get(0, 0)
                  - expected);
    }
    Matrix mean = Parts.weights(Blobs.trainer().batch(40).epochs(4).average(100).build().fit(data));
    Matrix last = Parts.weights(Blobs.trainer().batch(40).epochs(4).build().fit(data));
    assertThat((double) mean.get(0, 0))
        .isCloseTo(expected, within(1e-7))
        .isNotCloseTo(last.get(0, 0), within(1e-5));
  }

  @Test
  void aRefitModelHasLearntFromItsFoldToo() {
    // Each row has a feature of its own, whose weights move only if it is trained on.
    float[][] rows = new float[60][60];
    IntStream.range(0, 60).forEach(i -> rows[i][i] = 1);
    Dataset data = Dataset.of(rows, IntStream.range(0, 60).map(i -> i % 2).toArray());
    for (boolean refit : new boolean[] {false, true}) {
      Matrix w =
          Parts.weights(
              Blobs.trainer()
                  .initScale(0)
                  .neuronsPerClass(1)
                  .folds(5)
                  .refit(refit)
                  .build()
                  .fit(data));
      assertThat(IntStream.range(0, 60).filter(i -> w.get(i, 0) != 0)).hasSize(refit ? 60 : 48);
    }
  }

  @Test
  void embeddingsGetTheirCandidateWhichFindsClustersFromFewRows() {
    float[][] centres = new float[8][128];
    Random drawn = new Random(3);
    Arrays.stream(centres)
        .forEach(centre ->
            IntStream.range(0, 128).forEach(j -> centre[j] = (float) drawn.nextGaussian()));
    // A class has opposite clusters, which no linear model joins.
    Family clusters =
        (random, x) -> {
          int k = random.nextInt(4);
          int sign = random.nextBoolean() ? 1 : -1;
          IntStream.range(0, x.length)
              .forEach(j -> x[j] = 0.5 * sign * centres[k][j] + random.nextGaussian());
          double length = Math.sqrt(Arrays.stream(x).map(v -> v * v).sum());
          IntStream.range(0, x.length).forEach(j -> x[j] /= length);
          return k < 2;
        };
    Classifier model = CceTrainer.builder().build().fit(clusters.draw(90, 128, 1));
    assertThat(model.provenance()).containsEntry("candidates", "embedding");
    assertThat(clusters.test(model).accuracy()).isGreaterThan(0.9);
  }

  @Test
  void aLargeTableGetsAGatedLayerThatLearnsAProduct() {
    Classifier model = CceTrainer.builder().effort(0.1).build().fit(QUADRANTS.draw(250_000, 3, 1));
    assertThat(model.provenance())
        .containsEntry("candidates", "gated")
        .containsEntry("optimizer", "muon");
    assertThat(Member.isGated(Model.of(model).lead().layers(), 0)).isTrue();
    assertThat(QUADRANTS.test(model).accuracy()).isGreaterThan(0.97);
  }

  @ParameterizedTest
  @ValueSource(longs = {600, 12_000, 60_000, 1_000_000, 20_000_000})
  void effortMultipliesTheCountedWork(long rows) {
    double usual = work(rows, 1);
    for (double effort : new double[] {0.25, 4, 16}) {
      assertThat(work(rows, effort) / usual / effort).as("effort %s", effort).isBetween(0.5, 1.7);
    }
  }

  @Test
  void effortLeavesEachMemberAFoldThatStopsIt() {
    Settings own =
        Parts.start(
                CceTrainer.builder().candidates("hidden").effort(64).build(), LINE.draw(300, 4, 1))
            .members()
            .getFirst()
            .design()
            .settings();
    assertThat(own.get(Setting.MEMBERS)).isEqualTo(10);
    assertThat(own.get(Setting.PATIENCE)).isPositive();
  }

  @Test
  void aLoneMemberTakesAllTheEffort() {
    assertThat(own(one("linear").effort(4)).get(Setting.EPOCHS))
        .isEqualTo(4 * own(one("linear")).get(Setting.EPOCHS));
    assertThatThrownBy(() -> own(CceTrainer.builder().recipe(Recipe.PAPER).effort(4)))
        .hasMessageStartingWith("effort:");
  }

  @Test
  void aGatedLayerKeepsItsBatchUnderAdamAndSlowsMuonInASmallerOne() {
    Settings usual = own(one("gated"));
    assertThat(own(one("gated").optimizer(Optimizer.ADAM)).get(Setting.BATCH))
        .isEqualTo(usual.get(Setting.BATCH));
    assertThat(own(one("gated").batch(usual.get(Setting.BATCH) / 4)).get(Setting.RATE))
        .isEqualTo(usual.get(Setting.RATE) / 2);
  }

  @Test
  void anUpdateOfAGatedModelKeepsALargeBatchAndLearns() {
    var old = one("gated").batch(1024).epochs(4).build().fit(QUADRANTS.draw(20_000, 6, 1));
    Classifier next = CceTrainer.builder().startFrom(old).build().fit(QUADRANTS.draw(20_000, 6, 2));
    assertThat(next.provenance()).containsEntry("batch", "1024");
    assertThat(QUADRANTS.test(next).logLoss().orElseThrow())
        .isLessThan(0.95 * QUADRANTS.test(old).logLoss().orElseThrow());
  }

  @Test
  void aPartThatReachesNoKeptCandidateIsRefusedOrNotRepeated() {
    assertThatThrownBy(() -> own(CceTrainer.builder().candidates("layer", "linear").hidden(8)))
        .hasMessageStartingWith("hidden:");
    Map<String, String> repeat = new HashMap<>();
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public boolean onEpoch(Epoch epoch) {
            return true;
          }

          @Override
          public void onOutcome(Outcome outcome) {
            repeat.putAll(outcome.flags());
          }
        };
    CceTrainer.builder()
        .candidates("layer", "smooth")
        .hidden(1)
        .listener(listener)
        .build()
        .fit(QUADRANTS.draw(1000, 2, 1));
    assertThat(repeat).containsEntry("candidates", "layer").doesNotContainKey("hidden");
  }

  private static Settings own(CceTrainer.Builder trainer) {
    return Parts.start(trainer.build(), LINE.draw(300, 4, 1))
        .members()
        .getFirst()
        .design()
        .settings();
  }

  @Test
  void aScaleKeepsTheBinsAndAnOptimizerTheCandidates() {
    Dataset data = LINE.draw(200, 4, 1);
    Settings usual = Parts.start(CceTrainer.builder().build(), data).plan();
    RunState start =
        Parts.start(
            CceTrainer.builder().scale(Scale.STANDARD).optimizer(Optimizer.SGD).build(), data);
    assertThat(start.plan().get(Setting.CANDIDATES)).isEqualTo(usual.get(Setting.CANDIDATES));
    assertThat(start.outline().encoder().encodings()).anyMatch(encoding -> encoding.bins() != null);
  }

  private static double work(long rows, double effort) {
    Dataset sample = QUADRANTS.draw(600, 8, 1);
    Cost cost = Cost.of(new ColumnStatistics(sample), ClassTotals.ofLearnable(sample, 1), rows);
    return Lineup.of(Settings.NONE.with(Setting.EFFORT, effort), cost, new RunData(sample, null, 1))
        .candidates()
        .stream()
        .mapToDouble(settings -> cost.ofRun(settings) * settings.get(Setting.MEMBERS))
        .sum();
  }

  private static CceTrainer.Builder one(String candidate) {
    return CceTrainer.builder().candidates(candidate).members(1).threads(1);
  }

  private static double loss(Family family, CceTrainer.Builder trainer, Dataset data) {
    return family.test(trainer.build().fit(data)).logLoss().orElseThrow();
  }
}
