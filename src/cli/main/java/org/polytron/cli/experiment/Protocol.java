package org.polytron.cli.experiment;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluator;
import org.polytron.model.Method;
import org.polytron.search.CrossValidation;
import org.polytron.search.Folds;
import org.polytron.search.Score;
import org.polytron.train.DivergenceException;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Trainer;
import org.polytron.train.TrainingListener;

/**
 * The protocol of the CCE paper's Table 1. Five-fold cross-validation chooses one setting for a
 * method, as an exponent: of 10 for a rate, and of 2 for the SVM's cost. The test data plays no
 * part in that. LVQ is not searched: it fine-tunes by rule 1, or by rule 3 if that diverges.
 *
 * @param seeds how many times each method is then trained on all rows, with the seeds 0, 1 and so
 *     on
 */
public record Protocol(Scale scale, boolean svmBias, int seeds, int threads) {
  /**
   * Each feature mapped to [-1, 1], as in the scaled files of the collection that the paper used.
   */
  public static final Scale SCALE = Scale.MINMAX;

  private static final int FOLDS = 5;
  private static final int NEURONS = 6;
  private static final int MOST_COST = 14;

  /**
   * A search runs on a sample once the non-zeros times the neurons of an epoch are more than this.
   */
  private static final double SEARCH_WORK = 6e8;

  /** On that scale, what one of the SVM's classes costs for a non-zero. */
  private static final double SVM_WORK = 90;

  private static final long LEAST_SEARCH_ROWS = 1000;
  private static final long MOST_SEARCH_ROWS = 20_000;

  /** Checks the counts. */
  public Protocol {
    if (seeds < 1 || seeds > 1000) {
      throw new InvalidSettingException("seeds: expected 1 to 1000, found " + seeds);
    }
    threads = Team.checkSize(threads);
  }

  /**
   * Runs one method. One that cannot run on this data gives a cell that says why.
   *
   * @param firstModel receives the model of seed 0
   */
  public Cell run(
      Contender contender, Dataset train, Dataset test, Consumer<Classifier> firstModel) {
    long began = System.nanoTime();
    Dataset sample =
        contender == Contender.LVQ ? train : train.sample(searchRows(contender, train), 0);
    String failure = "diverged with every setting";
    try {
      for (int exponent : ranked(contender, sample)) {
        try {
          List<Double> accuracies = accuracies(contender, exponent, train, test, firstModel);
          return new Cell(
              setting(contender, exponent),
              sample.rows() < train.rows() ? sample.rows() : 0,
              accuracies,
              (System.nanoTime() - began) / 1e9);
        } catch (DivergenceException _) {
          // The next best takes its place.
        }
      }
    } catch (InvalidDataException e) {
      failure = String.valueOf(e.getMessage());
    }
    return new Cell(failure, 0, List.of(), (System.nanoTime() - began) / 1e9);
  }

  private static long searchRows(Contender contender, Dataset train) {
    ColumnStatistics statistics = new ColumnStatistics(train);
    int classes = train.labels().size();
    double width =
        switch (contender) {
          case SVM -> SVM_WORK * classes;
          case AAMSE -> train.features();
          case CE -> Matrix.padded(classes);
          case CCE, LVQ -> Matrix.padded(NEURONS * classes);
        };
    double inputs = statistics.isSparse() ? statistics.nonZerosPerRow() : train.features();
    long affordable = (long) (SEARCH_WORK / inputs / width) / 100 * 100;
    return Math.max(
        2L * FOLDS * classes, Math.clamp(affordable, LEAST_SEARCH_ROWS, MOST_SEARCH_ROWS));
  }

  /** The exponents that did not diverge, best first; the lower one on a tie. */
  private List<Integer> ranked(Contender contender, Dataset data) {
    if (contender == Contender.LVQ) {
      return List.of(1, 3);
    }
    Grid grid = new Grid(contender, new CrossValidation(Folds.stratified(data, FOLDS, 0), threads));
    if (contender == Contender.SVM) {
      // Accuracy is smooth in the cost, so twelve of the 29 values find the best.
      grid.score(-MOST_COST, MOST_COST, 4);
      for (int step = 2; step > 0 && !grid.ranked().isEmpty(); step--) {
        int best = grid.ranked().get(0);
        grid.score(Math.max(-MOST_COST, best - step), Math.min(MOST_COST, best + step), step);
      }
    } else {
      grid.score(contender == Contender.AAMSE ? -3 : -2, contender == Contender.AAMSE ? 0 : 2, 1);
    }
    return grid.ranked();
  }

  /** The SVM's solver draws no random number, so one run stands for every seed. */
  private List<Double> accuracies(
      Contender contender,
      int exponent,
      Dataset train,
      Dataset test,
      Consumer<Classifier> firstModel) {
    Double[] accuracies = new Double[contender == Contender.SVM ? 1 : seeds];
    int cores = Math.max(1, threads / accuracies.length);
    try (Team team = new Team(threads)) {
      team.run(
          accuracies.length,
          (seed, member) -> {
            Classifier model = trainer(contender, exponent, seed, cores).fit(train);
            accuracies[seed] = new Evaluator(model, cores).add(test).result().accuracy();
            if (seed == 0) {
              firstModel.accept(model);
            }
          });
    }
    return List.of(accuracies);
  }

  private Trainer trainer(Contender contender, int exponent, int seed, int cores) {
    if (contender == Contender.SVM) {
      return new LinearSvm(Math.scalb(1.0, exponent), scale, svmBias);
    }
    Map<String, String> flags =
        new HashMap<>(
            Map.of(
                "recipe",
                "paper",
                "scale",
                scale.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                "seed",
                Integer.toString(seed)));
    if (contender == Contender.LVQ) {
      flags.put("fine-tuning", "lvq" + exponent);
    } else {
      flags.put("rate", rate(exponent));
    }
    return Trainer.of(Method.valueOf(contender.name()), flags, cores, TrainingListener.NONE);
  }

  private static String setting(Contender contender, int exponent) {
    return switch (contender) {
      case LVQ -> exponent == 1 ? "LVQ1" : "LVQ3, as LVQ1 diverged";
      case SVM -> "C 2^" + exponent;
      case AAMSE, CE, CCE -> "rate " + rate(exponent);
    };
  }

  private static String rate(int exponent) {
    return BigDecimal.ONE.scaleByPowerOfTen(exponent).toPlainString();
  }

  /** The exponents that have been scored. */
  private final class Grid {
    private final Contender contender;
    private final CrossValidation validation;
    private final Map<Integer, Score> scores = new TreeMap<>();

    Grid(Contender contender, CrossValidation validation) {
      this.contender = contender;
      this.validation = validation;
    }

    void score(int from, int to, int step) {
      List<Integer> fresh = new ArrayList<>();
      for (int exponent = from; exponent <= to; exponent += step) {
        if (!scores.containsKey(exponent)) {
          fresh.add(exponent);
        }
      }
      List<Score> results =
          validation.score(fresh.stream().map(e -> trainer(contender, e, 0, 1)).toList());
      for (int i = 0; i < fresh.size(); i++) {
        scores.put(fresh.get(i), results.get(i));
      }
    }

    List<Integer> ranked() {
      return scores.entrySet().stream()
          .filter(entry -> entry.getValue().isScored())
          .sorted((a, b) -> Double.compare(b.getValue().accuracy(), a.getValue().accuracy()))
          .map(Map.Entry::getKey)
          .toList();
    }
  }
}
