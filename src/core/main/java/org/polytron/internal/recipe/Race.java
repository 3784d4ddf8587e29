package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.cce.Cost;
import org.polytron.internal.math.Maths;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.TrainingListener;

/**
 * Compares settings by short runs on validation splits of the training data, within a budget of
 * {@link Cost}. Small data is cross-validated; large data is sampled.
 */
final class Race implements AutoCloseable {
  private static final int MOST_FOLDS = 5;
  private static final int ENOUGH_VALIDATION_ROWS = 1500;
  private static final int MOST_VALIDATION_ROWS = 4000;

  private final Cost cost;
  private final TrainingListener listener;
  private final Team team;

  private final int epochs;
  private final List<Fold> folds = new ArrayList<>();

  private final Map<Settings, Trial> trials = new HashMap<>();
  private double budget;

  /** The size of a race: each trial visits about {@code visits} rows, at least this often each. */
  record Size(double budget, double visits, int leastEpochs, int mostEpochs) {}

  Race(
      ColumnStatistics statistics,
      Cost cost,
      Size size,
      long seed,
      TrainingListener listener,
      int threads) {
    Dataset data = statistics.data();
    this.cost = cost;
    this.listener = listener;
    this.team = new Team(threads);
    this.budget = size.budget();

    long held = Maths.clamp(data.rows() / MOST_FOLDS, 1, MOST_VALIDATION_ROWS);
    long trained = Math.min(data.rows() - held, (long) (size.visits() / size.leastEpochs()));
    this.epochs = Maths.clamp(Math.round(size.visits() / trained), 1, size.mostEpochs());
    for (Split split :
        Stretches.of(data, (int) (trained + held), (int) held, folds(data.rows()), seed)) {
      folds.add(new Fold(split, statistics, seed));
    }
  }

  static int folds(long rows) {
    return Maths.clamp(
        Maths.ceilDiv((long) ENOUGH_VALIDATION_ROWS * MOST_FOLDS, rows), 1, MOST_FOLDS);
  }

  /** The rows that a trial trains on. */
  long rows() {
    return folds.get(0).rows();
  }

  int epochs() {
    return epochs;
  }

  /**
   * The challenger that leads the holder by the most, if by more than some standard errors; else
   * the holder. Challengers are tried in order for as long as the budget lasts.
   */
  Settings best(Settings holder, double standardErrors, List<Settings> challengers) {
    List<Settings> entrants = new ArrayList<>(challengers);
    entrants.add(0, holder);
    enter(entrants);
    Trial held = trials.get(holder);
    Settings best = holder;
    double longest = 0;
    for (Settings challenger : challengers) {
      Trial trial = trials.get(challenger);
      double lead = held == null || trial == null ? 0 : trial.leadOver(held, standardErrors);
      best = lead > longest ? challenger : best;
      longest = Math.max(longest, lead);
    }
    return best;
  }

  /** The temperature that suited these settings, or their own if they were not tried. */
  double temperature(Settings settings) {
    Trial trial = trials.get(settings);
    return trial == null ? settings.get(Setting.TEMPERATURE) : trial.temperature();
  }

  /** Runs side by side those of the settings that are new and within the budget. */
  void enter(List<Settings> entrants) {
    List<Settings> fresh = new ArrayList<>();
    for (Settings settings : entrants) {
      double price = price(settings);
      if (!trials.containsKey(settings) && !fresh.contains(settings) && price <= budget) {
        budget -= price;
        fresh.add(settings);
      }
    }
    Trial.@Nullable Losses[] losses = new Trial.Losses[fresh.size() * folds.size()];
    team.run(
        losses.length,
        (task, member) -> {
          if (member == 0 && !listener.onTrial()) {
            throw new CancellationException(
                "training was cancelled while its settings were chosen");
          }
          losses[task] =
              folds
                  .get(task % folds.size())
                  .run(fresh.get(task / folds.size()).with(Setting.EPOCHS, epochs));
        });
    for (int i = 0; i < fresh.size(); i++) {
      List<Trial.Losses> own = new ArrayList<>();
      for (int fold = 0; fold < folds.size(); fold++) {
        own.add(Objects.requireNonNull(losses[i * folds.size() + fold]));
      }
      trials.put(fresh.get(i), Trial.of(fresh.get(i), own));
    }
  }

  boolean hasTried(Settings settings) {
    return trials.containsKey(settings);
  }

  boolean canAfford(Settings settings, int times) {
    return times * price(settings) <= budget;
  }

  private double price(Settings settings) {
    return folds.size() * cost.ofRun(settings.with(Setting.EPOCHS, epochs), rows());
  }

  @Override
  public void close() {
    team.close();
  }
}
