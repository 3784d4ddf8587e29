package org.polytron.train;

import org.polytron.data.ColumnStatistics;
import org.polytron.data.Scale;

/** Chooses the settings that the caller left open. */
final class DefaultRecipe {
  private DefaultRecipe() {}

  static Settings choose(
      Settings given,
      ColumnStatistics statistics,
      ClassTotals totals,
      long rows,
      TrainingListener listener,
      int threads) {
    Settings chosen =
        Settings.PAPER
            .with(Setting.RECIPE, Recipe.DEFAULT)
            .with(Setting.SCALE, statistics.isSparse() ? Scale.MAX : Scale.STANDARD)
            .with(Setting.NEURONS, statistics.data().features() > 5000 ? 1 : 32)
            .with(Setting.ROWS_PER_NEURON, given.has(Setting.NEURONS) ? 0 : 8)
            .with(Setting.INIT, Init.KMEANS)
            .with(Setting.INIT_SCALE, 8)
            .with(Setting.OPTIMIZER, Optimizer.ADAM)
            .with(Setting.EPOCHS, (double) Math.clamp(512_000 / rows, 10, 200))
            .with(Setting.BATCH, given.is(Setting.OPTIMIZER, Optimizer.PA) ? 1 : 128)
            .with(Setting.RATE, 0.1)
            .with(Setting.SCHEDULE, Schedule.LINEAR)
            .with(Setting.WEIGHT_DECAY, 0.003)
            .with(Setting.NOISE, statistics.isSparse() ? 0 : 0.15)
            .with(Setting.DROPOUT, statistics.isSparse() ? 0.4 : 0)
            .with(Setting.SKIP, 0.01);
    return given.over(chosen);
  }
}
