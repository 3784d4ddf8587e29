package org.polytron.internal.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.Blobs;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.parallel.Pacer;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Matrix;
import org.polytron.train.CceTrainer;
import org.polytron.train.Optimizer;
import org.polytron.train.TrainingListener;

class ThreadsTest {
  /** The pacer may keep a whole run on one thread, so these give it no choice. */
  @ParameterizedTest
  @CsvSource({
    "SGD, 5, 1, 70", "SGD, 70, 1, 70", "SGD, 70, 0.1, 70", "SGD, 70, 1, 3",
    "ADAM, 5, 1, 70", "ADAM, 70, 1, 70", "ADAM, 70, 0.1, 70", "ADAM, 70, 0.1, 3"
  })
  void everyWayToDivideAStepGivesTheSameBits(
      Optimizer optimizer, int features, double density, int neurons) {
    Dataset data = Blobs.of(213, features, density).data();
    RunState start =
        Parts.start(
            Blobs.trainer()
                .optimizer(optimizer)
                .batch(50)
                .neuronsPerClass(neurons)
                .initScale(3)
                .weightDecay(0.01)
                .skip(0.7)
                .build(),
            data);
    List<Object> expected = steps(start, data, 1);
    for (int threads : new int[] {2, 3, 7}) {
      assertThat(steps(start, data, threads)).as("%d threads", threads).isEqualTo(expected);
    }
  }

  /** The losses, the weights and the moments, after two epochs that end on a short step. */
  private static List<Object> steps(RunState start, Dataset data, int threads) {
    MemberState state = start.members().get(0);
    EncodedData source = new EncodedData(data, start.outline().encoding(state.design()));
    Learner.Position position = new Learner.Position();
    try (Step step =
        new Step(
            StepSpec.of(start.outline(), state),
            state.arrays(),
            new Team(threads),
            new Pacer(threads, threads))) {
      for (int epoch = 0; epoch < 2; epoch++) {
        step.learn(source, row -> row, 0, data.rows(), epoch, position);
      }
      return List.of(position.loss, step.layers(), step.arrays().matrices());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gated, 1100, 1, 'hidden=40,70 hidden-dropout=0.2 bins=8'",
    "gated, 1025, 1, 'hidden=16 bins=0 skip=0.9'",
    "gated, 300, 0.1, 'hidden=70,8 skip=0.9 optimizer=sgd'",
    "hidden, 2048, 0.1, 'optimizer=adam'",
    "smooth, 50, 1, 'noise=0.3'",
    "layer, 1100, 1, 'neurons=50 optimizer=muon'"
  })
  void everyWayToDivideANetworksStepGivesTheSameBits(
      String candidate, int batch, double density, String flags) {
    Dataset data = Blobs.of(2 * batch + 130, 20, density).data();
    CceTrainer.Builder trainer =
        CceTrainer.builder().candidates(candidate).members(1).folds(0).epochs(2).batch(batch);
    Arrays.stream(flags.split(" "))
        .forEach(flag -> trainer.set(flag.split("=")[0], flag.split("=")[1]));
    RunState start = Parts.start(trainer.build(), data);
    List<Object> expected = steps(start, data, 1);
    for (int threads : new int[] {2, 3, 16}) {
      assertThat(steps(start, data, threads)).as("%d threads", threads).isEqualTo(expected);
    }
  }

  @Test
  void aWholeRunGivesTheSameBitsOnOneThreadAndOnSeveral() {
    // Too wide to be cached for so few epochs, so that each fetch shows its thread.
    Dataset rows = Blobs.of(8000, 130, 1).data();
    Set<Thread> fetchers = ConcurrentHashMap.newKeySet();
    Dataset watched =
        rows.select(
            rows.rows(),
            row -> {
              fetchers.add(Thread.currentThread());
              return row;
            });
    CceTrainer.Builder trainer =
        Blobs.trainer()
            .optimizer(Optimizer.ADAM)
            .batch(64)
            .neuronsPerClass(50)
            .noise(0.5)
            .dropout(0.1)
            .epochs(16);
    // When helpers join in depends on the clock, so the run goes on until an epoch after they have.
    List<Boolean> helped = new ArrayList<>();
    TrainingListener untilHelped = _ -> !helped.contains(true) & helped.add(fetchers.size() > 1);
    Matrix found = Parts.weights(trainer.threads(3).listener(untilHelped).build().fit(watched));
    assertThat(helped).contains(true);
    trainer.threads(1).listener(epoch -> epoch.number() < helped.size());
    assertThat(found).isEqualTo(Parts.weights(trainer.build().fit(rows)));
  }
}
