package org.polytron.spark;

import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.polytron.internal.cce.Layer;
import org.polytron.internal.fit.Run;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.math.Maths;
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

  /** One more than the largest label. */
  final int classes;

  private final RunState start;

  /** Rounds over {@code rows} rows in all, which {@code width} of the shards hold. */
  Rounds(JavaRDD<Shard> shards, int width, long rows, int classes, RunState start) {
    this.classes = classes;
    this.shards = shards;
    this.spark = JavaSparkContext.fromSparkContext(shards.context());
    this.width = width;
    this.rows = rows;
    this.start = start;
  }

  int defaultRounds() {
    return width == 1 ? 1 : Maths.clamp(start.members().get(0).steps() / 2000, 20, 1000);
  }

  ProbabilisticClassifier run(int wanted) {
    long steps = start.members().get(0).steps();
    long rounds = Math.min(wanted, steps);
    float momentum =
        (float)
            (Math.min(1 - 1 / Math.sqrt(width), MAX_MOMENTUM)
                * Math.min(1, (rounds - 1.0) / (MOMENTUM_ROUNDS - 1)));
    Broadcast<Blueprint> blueprint = spark.broadcast(new Blueprint(start));
    try {
      float[] state = Blueprint.flatten(start.members().get(0), 1);
      float[] velocity = new float[state.length];
      for (long round = 0; round < rounds; round++) {
        float[] mean = mean(blueprint, state, steps * round / rounds, steps * (round + 1) / rounds);
        for (int i = 0; i < velocity.length; i++) {
          velocity[i] = momentum * velocity[i] + (mean[i] - state[i]);
          mean[i] += momentum * velocity[i];
        }
        state = mean;
      }
      try (Run end = blueprint.value().restore(state, steps, 1)) {
        return (ProbabilisticClassifier) start.model(List.of(end.member(1))).classifier();
      }
    } finally {
      blueprint.destroy(false);
    }
  }

  /** One round: the mean of the shards' flat states after steps [from, to), by their rows. */
  private float[] mean(Broadcast<Blueprint> blueprint, float[] state, long from, long to) {
    Broadcast<float[]> shared = spark.broadcast(state);
    double allRows = (double) rows;
    try {
      return OrderedSum.of(
          shards.map(
              shard -> {
                if (shard.census.rows == 0) {
                  return new float[0];
                }

                int threads = Math.max(1, TaskContext.get().cpuAmount().intValue());
                try (Run run = blueprint.value().restore(shared.value(), from, threads)) {
                  run.advance(run.source(shard.data()), to - from);
                  return Blueprint.flatten(run.state(), shard.census.rows / allRows);
                }
              }),
          Layer.PLANES.size() * (long) state.length);
    } finally {
      shared.destroy(false);
    }
  }
}
