package org.polytron.train;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.polytron.data.ColumnStatistics;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.data.ScaledData;
import org.polytron.data.Scaling;
import org.polytron.kernel.Matrix;
import org.polytron.parallel.Team;

/**
 * Compares settings by short runs on validation splits of the training data, within a budget of
 * {@link Cost}. Small data is cross-validated; large data is sampled.
 */
final class Race implements AutoCloseable {
  private static final int MOST_FOLDS = 5;
  private static final int ENOUGH_VALIDATION_ROWS = 1500;
  private static final int MOST_VALIDATION_ROWS = 4000;

  private final ColumnStatistics statistics;
  private final Cost cost;
  private final TrainingListener listener;
  private final Team team;
  private final long seed;
  private final int epochs;
  private final List<Fold> folds = new ArrayList<>();
  private final Map<Scale, Scaling> scalings;
  private final Map<Settings, Trial> trials = new HashMap<>();
  private double budget;

  /** The size of a race: each trial visits about {@code visits} rows, at least this often each. */
  record Size(double budget, double visits, int leastEpochs, int mostEpochs) {}

  Race(
      ColumnStatistics statistics,
      Cost cost,
      Map<Scale, Scaling> scalings,
      Size size,
      long seed,
      TrainingListener listener,
      int threads) {
    this.statistics = statistics;
    this.cost = cost;
    this.scalings = scalings;
    this.listener = listener;
    this.team = new Team(threads);
    this.seed = seed;
    this.budget = size.budget();
    Dataset data = statistics.data();
    long held = Math.clamp(data.rows() / MOST_FOLDS, 1, MOST_VALIDATION_ROWS);
    long trained = Math.min(data.rows() - held, (long) (size.visits() / size.leastEpochs()));
    this.epochs = Math.clamp(Math.round(size.visits() / trained), 1, size.mostEpochs());
    for (int fold = 0; fold < folds(data.rows()); fold++) {
      Split split = Split.of(data, fold * held, (fold + 1) * held, seed);
      folds.add(new Fold(split.training().select(trained, i -> i), split.validation()));
    }
  }

  static int folds(long rows) {
    return Math.clamp(
        Math.ceilDiv((long) ENOUGH_VALIDATION_ROWS * MOST_FOLDS, rows), 1, MOST_FOLDS);
  }

  /** The rows that a trial trains on. */
  long rows() {
    return folds.getFirst().training.rows();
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
    entrants.addFirst(holder);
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

  /** The temperature that suited these settings, or 1 if they were not tried. */
  double temperature(Settings settings) {
    Trial trial = trials.get(settings);
    return trial == null ? 1 : trial.temperature();
  }

  /** Runs side by side those of the settings that are new and within the budget. */
  void enter(List<Settings> entrants) {
    List<Settings> fresh = new ArrayList<>();
    for (Settings settings : entrants) {
      double price = price(settings);
      if (!trials.containsKey(settings) && !fresh.contains(settings) && price <= budget) {
        budget -= price;
        fresh.add(settings);
        scalings.computeIfAbsent(
            settings.choice(Setting.SCALE, Scale.class), scale -> scale.fit(statistics));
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
          losses[task] = folds.get(task % folds.size()).run(fresh.get(task / folds.size()));
        });
    for (int i = 0; i < fresh.size(); i++) {
      List<Trial.Losses> own = new ArrayList<>();
      for (int fold = 0; fold < folds.size(); fold++) {
        own.add(Objects.requireNonNull(losses[i * folds.size() + fold]));
      }
      trials.put(fresh.get(i), Trial.of(fresh.get(i), own));
    }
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

  /** One split, and the bases that its trials share. A basis sees no validation row. */
  private final class Fold {
    private final Dataset training;
    private final Dataset validation;
    private final ClassTotals totals;
    private final Map<Scale, List<Matrix>> bases = new EnumMap<>(Scale.class);

    Fold(Dataset training, Dataset validation) {
      this.training = training;
      this.validation = validation;
      this.totals = ClassTotals.of(training);
      for (Scale scale : Scale.values()) {
        bases.put(scale, new ArrayList<>());
      }
    }

    Trial.Losses run(Settings entrant) {
      Scale scale = entrant.choice(Setting.SCALE, Scale.class);
      Scaling scaling = Objects.requireNonNull(scalings.get(scale));
      Matrix basis = basis(scale, scaling, entrant.choice(Setting.METRIC, Metric.class));
      Settings settings = entrant.with(Setting.EPOCHS, epochs);
      TrainingState start =
          Preparation.start(training, totals, scaling, basis, settings, training.rows(), 0);
      return Trial.Losses.of(
          TrainingRun.finish(start, training), new ScaledData(validation, scaling, basis));
    }

    /** Each metric builds on the one before it. Only trials on one scaling wait for each other. */
    private @Nullable Matrix basis(Scale scale, Scaling scaling, Metric wanted) {
      List<Matrix> known = Objects.requireNonNull(bases.get(scale));
      int stages = Basis.stages(wanted);
      if (stages == 0) {
        return null;
      }
      synchronized (known) {
        while (known.size() < stages) {
          known.add(Basis.after(known.isEmpty() ? null : known.getLast(), training, scaling, seed));
        }
        return known.get(stages - 1);
      }
    }
  }
}
