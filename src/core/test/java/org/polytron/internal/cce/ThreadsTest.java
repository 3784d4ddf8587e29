package org.polytron.internal.cce;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.Blobs;
import org.polytron.Parts;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Matrix;
import org.polytron.train.CceTrainer;
import org.polytron.train.Optimizer;
import org.polytron.train.TrainingListener;

class ThreadsTest {
  /** The pacer may keep a whole run on one thread, so this hands each step its threads itself. */
  @ParameterizedTest
  @CsvSource({
    "SGD, 5, 1, 70", "SGD, 70, 1, 70", "SGD, 70, 0.1, 70", "SGD, 70, 1, 3",
    "ADAM, 5, 1, 70", "ADAM, 70, 1, 70", "ADAM, 70, 0.1, 70", "ADAM, 70, 0.1, 3"
  })
  void everyWayToDivideAStepGivesTheSameBits(
      Optimizer optimizer, int features, double density, int neurons) {
    Dataset data = Blobs.of(250, features, density).data();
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

  /** The losses, the weights and the moments, from steps on fewer and fewer of a team's threads. */
  private static List<Object> steps(RunState start, Dataset data, int threads) {
    List<Object> results = new ArrayList<>();
    Batch batch = new Batch(start.outline().encoder().encodings().get(0).scaling(), 50);
    try (Team team = new Team(threads)) {
      LayerStep learner = new LayerStep(start.members().get(0), team, batch);
      for (int step = 0; step < 5; step++) {
        int rows = step == 3 ? 13 : 50;
        new EncodedData(data, start.outline().encoder().encodings().get(0).scaling())
            .load(batch, 50L * step, rows);
        results.add(learner.step(batch, 0, rows, 0.3, step, Math.max(1, threads - step / 2)));
      }
      results.add(learner.layer().modelWeights(1));
      results.add(learner.layer().arrays().matrices());
    }
    return results;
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
    TrainingListener untilHelped =
        unused -> !helped.contains(true) & helped.add(fetchers.size() > 1);
    Matrix found = Parts.weights(trainer.threads(3).listener(untilHelped).build().fit(watched));
    assertThat(helped).contains(true);
    trainer.threads(1).listener(epoch -> epoch.number() < helped.size());
    assertThat(found).isEqualTo(Parts.weights(trainer.build().fit(rows)));
  }
}
