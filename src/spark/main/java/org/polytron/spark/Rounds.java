package org.polytron.spark;

import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.Run;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.parallel.Stretch;
import org.polytron.internal.predict.Member;
import org.polytron.model.ProbabilisticClassifier;

/**
 * Training as rounds. In each, every shard takes the same steps from the same state, and the states
 * are averaged before a class's neurons can drift into each other's places. The mean moves less far
 * than one machine would on the same rows, which Nesterov momentum between rounds makes up for.
 */
final class Rounds {
  private static final double MAX_MOMENTUM = 0.7;

  /** Momentum needs this many rounds to build up and die down; with fewer it is reduced. */
  private static final int MOMENTUM_ROUNDS = 16;

  private final JavaRDD<Shard> shards;
  private final JavaSparkContext spark;
  private final int width;
  private final long rows;

  private final RunState start;

  /** Rounds over {@code rows} rows in all, which {@code width} of the shards hold. */
  Rounds(JavaRDD<Shard> shards, int width, long rows, RunState start) {
    this.shards = shards;
    this.spark = JavaSparkContext.fromSparkContext(shards.context());
    this.width = width;
    this.rows = rows;
    this.start = start;
  }

  int defaultRounds() {
    return width == 1 ? 1 : Math.clamp(steps() / 2000, 20, 1000);
  }

  private long steps() {
    return start.members().stream().mapToLong(MemberState::steps).max().orElseThrow();
  }

  ProbabilisticClassifier run(int wanted) {
    long rounds = Math.min(wanted, steps());
    float momentum =
        (float)
            (Math.min(1 - 1 / Math.sqrt(width), MAX_MOMENTUM)
                * Math.min(1, (rounds - 1.0) / (MOMENTUM_ROUNDS - 1)));
    Broadcast<Blueprint> blueprint = spark.broadcast(new Blueprint(start));
    try {
      float[] state = Blueprint.flatten(start.members(), 1);
      float[] velocity = new float[Blueprint.weights(start.members())];
      for (long round = 0; round < rounds; round++) {
        float[] mean = mean(blueprint, state, round, rounds);
        // It fades over the second half, or it would carry the weights past where the falling rate
        // leaves them.
        float carried = momentum * Math.min(1, 2f * (rounds - 1 - round) / rounds);
        for (int i = 0; i < velocity.length; i++) {
          velocity[i] = carried * velocity[i] + (mean[i] - state[i]);
          mean[i] += carried * velocity[i];
        }
        state = mean;
      }
      List<Member> members =
          blueprint
              .value()
              .run(
                  blueprint.value().restore(state, rounds, rounds),
                  1,
                  (run, member) -> run.member(1));
      return (ProbabilisticClassifier) start.model(members).classifier();
    } finally {
      blueprint.destroy(false);
    }
  }

  /**
   * Takes steps in stretches, since Spark by default only marks a cancelled task and does not
   * interrupt it.
   */
  private static void advance(Run run, EncodedData source, long steps) {
    Stretch stretch = new Stretch(steps);
    for (long left = steps; left > 0; ) {
      TaskContext.get().killTaskIfInterrupted();
      long began = System.nanoTime();
      run.advance(source, Math.min(stretch.size(), left));
      left -= stretch.size();
      stretch.took(System.nanoTime() - began);
    }
  }

  /** One round: the mean of the shards' flat states after its steps, by their rows. */
  private float[] mean(Broadcast<Blueprint> blueprint, float[] state, long round, long rounds) {
    Broadcast<float[]> shared = spark.broadcast(state);
    double allRows = (double) rows;
    try {
      return OrderedSum.of(
          shards.map(shard -> {
            if (shard.census.rows == 0) {
              return new float[0];
            }

            int threads = Math.max(1, TaskContext.get().cpus());
            List<MemberState> after =
                blueprint
                    .value()
                    .run(
                        blueprint.value().restore(shared.value(), round, rounds),
                        threads,
                        (run, member) -> {
                          advance(
                              run,
                              run.source(shard.data()),
                              member.steps() * (round + 1) / rounds - member.step());
                          return run.state();
                        });
            return Blueprint.flatten(after, shard.census.rows / allRows);
          }),
          state.length);
    } finally {
      shared.destroy(false);
    }
  }
}
