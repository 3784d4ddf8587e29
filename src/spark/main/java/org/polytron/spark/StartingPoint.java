package org.polytron.spark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.math.Maths;
import org.polytron.model.ModelParts;
import org.polytron.train.CceTrainer;
import org.polytron.train.TrainingState;

/**
 * Chooses the settings, the scaling and the one set of weights that every shard starts from.
 *
 * <p>Shards that train side by side take fewer steps in an epoch than one machine does, with less
 * noise in their mean. So the recipe's epochs and rate are raised; given ones are left as they are.
 */
final class StartingPoint {
  private static final double MAX_EPOCH_FACTOR = 4;
  private static final double MAX_RATE_FACTOR = 2;

  /** However small the shards are, the schedule keeps this many steps if one machine's has. */
  private static final long FEWEST_STEPS = 1000;

  private StartingPoint() {}

  /** The rounds that lead from the start to a model of at least {@code declaredClasses}. */
  static Rounds choose(CceTrainer trainer, Shards shards, int declaredClasses) {
    List<Census> censuses = shards.shards().map(shard -> shard.census).collect();
    Census total = new Census();
    censuses.forEach(total::add);
    if (total.rows == 0) {
      throw new InvalidDataException("the data has no rows with a weight above 0");
    }
    TrainingState single =
        trainer.prepare(StratifiedSample.draw(shards, censuses, total), total.rows);
    ModelParts parts = single.parts();
    int width = (int) censuses.stream().filter(census -> census.rows > 0).count();
    long largest = censuses.stream().mapToLong(census -> census.rows).max().orElseThrow();

    Map<String, String> settings = new LinkedHashMap<>(parts.provenance());
    long batch = Math.min(largest, (long) number(settings, "batch"));
    long epochs = (long) number(settings, "epochs");
    if (!trainer.flags().containsKey("epochs")) {
      epochs =
          Math.max(
              Math.round(epochs * Math.min(Math.sqrt(width), MAX_EPOCH_FACTOR)),
              Math.min(single.plan().steps(), FEWEST_STEPS) / Maths.ceilDiv(largest, batch));
    }
    if (!trainer.flags().containsKey("rate")) {
      double factor = Math.min(Math.sqrt(Math.sqrt(width)), MAX_RATE_FACTOR);
      settings.put("rate", Float.toString((float) (number(settings, "rate") * factor)));
    }
    settings.put("batch", Long.toString(batch));
    settings.put("epochs", Long.toString(epochs));
    settings.put("spark-partitions", Integer.toString(width));
    settings.put(
        PolytronClassificationModel.CLASSES,
        Integer.toString(Math.max(declaredClasses, total.classes())));

    ModelParts start =
        new ModelParts(
            parts.method(),
            parts.labels(),
            parts.schema(),
            RareFeatures.restore(parts.scaling(), shards.shards()),
            parts.layout(),
            parts.weights(),
            null,
            settings);
    TrainingState.Plan plan =
        new TrainingState.Plan(
            epochs * Maths.ceilDiv(largest, batch),
            single.plan().basis(),
            single.plan().rowLength(),
            single.plan().classWeights(),
            single.plan().fingerprint());
    return new Rounds(
        shards.shards(),
        width,
        total.rows,
        new TrainingState(start, 1, List.of(), null, plan, 0, 0, List.of()));
  }

  private static double number(Map<String, String> settings, String flag) {
    return Double.parseDouble(Objects.requireNonNull(settings.get(flag), flag));
  }
}
