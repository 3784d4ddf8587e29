package org.polytron.cli.experiment;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.model.Classifier;
import org.polytron.train.AamseTrainer;
import org.polytron.train.CceTrainer;
import org.polytron.train.Outputs;
import org.polytron.train.Recipe;
import org.polytron.train.SelfConnections;
import org.polytron.train.Trainer;
import org.polytron.train.TrainingListener;

/**
 * A hundred runs of one method on one toy problem, with the seeds 0 to 99.
 *
 * @param errors for each epoch, the share of the rows that each run gets wrong after it
 * @param model the first run's
 */
public record ToyRuns(double[][] errors, Classifier model) {
  public static final int RUNS = 100;

  /** One combination of the design choices that the AAMSE paper names. */
  public record Variant(
      boolean randomStart,
      boolean perRow,
      Outputs outputs,
      SelfConnections connections,
      double rate) {
    /** The one whose results the paper reports. */
    public static final Variant PAPER =
        new Variant(false, false, Outputs.LINEAR, SelfConnections.ON, 0.1);

    /** Every combination at the paper's rate, and then the paper's own at two others. */
    public static List<Variant> all() {
      List<Variant> all = new ArrayList<>();
      for (int bits = 0; bits < 16; bits++) {
        all.add(
            new Variant(
                bits % 2 == 1,
                bits / 2 % 2 == 1,
                bits / 4 % 2 == 1 ? Outputs.LOGISTIC : Outputs.LINEAR,
                bits / 8 == 1 ? SelfConnections.OFF : SelfConnections.ON,
                PAPER.rate));
      }
      for (double rate : new double[] {0.01, 0.3}) {
        all.add(new Variant(false, false, PAPER.outputs, PAPER.connections, rate));
      }
      return all;
    }
  }

  /** The CCE paper's protocol: a start within 0.25 of zero, and 20 epochs at the rate 10. */
  public static ToyRuns cce(Toy toy) {
    Dataset data = toy.data();
    return of(
        data,
        20,
        (seed, listener) ->
            CceTrainer.builder()
                .recipe(Recipe.PAPER)
                .scale(Scale.NONE)
                .neuronsPerClass(toy.neurons())
                .initScale(0.25)
                .rate(10)
                .rateDecay(1)
                .epochs(20)
                .seed(seed)
                .threads(1)
                .validation(data)
                .listener(listener)
                .build());
  }

  /** The AAMSE paper's protocol: 10 epochs at a constant rate. */
  public static ToyRuns aamse(Toy toy, Variant variant) {
    Dataset data = toy.data();
    return of(
        data,
        10,
        (seed, listener) ->
            AamseTrainer.builder()
                .recipe(Recipe.PAPER)
                .scale(Scale.NONE)
                .initScale(variant.randomStart ? 0.01 : 0)
                .batch(variant.perRow ? 1 : (int) data.rows())
                .outputs(variant.outputs)
                .selfConnections(variant.connections)
                .rate(variant.rate)
                .rateDecay(1)
                .epochs(10)
                .seed(seed)
                .threads(1)
                .validation(data)
                .listener(listener)
                .build());
  }

  /** No paper gives a protocol for DIVA, so this is its default, for 100 epochs. */
  public static ToyRuns diva(Toy toy) {
    Dataset data = toy.data();
    return of(
        data,
        100,
        (seed, listener) ->
            AamseTrainer.diva()
                .scale(Scale.NONE)
                .epochs(100)
                .seed(seed)
                .threads(1)
                .validation(data)
                .listener(listener)
                .build());
  }

  private static ToyRuns of(
      Dataset data, int epochs, BiFunction<Integer, TrainingListener, Trainer> trainers) {
    double[][] errors = new double[epochs][RUNS];
    Classifier[] models = new Classifier[RUNS];
    Arrays.setAll(
        models,
        run ->
            trainers
                .apply(
                    run,
                    epoch -> {
                      errors[epoch.number() - 1][run] =
                          1 - epoch.validationAccuracy().orElseThrow();
                      return true;
                    })
                .fit(data));
    return new ToyRuns(errors, models[0]);
  }

  /** The share of the runs that end with no error. */
  public double solved() {
    return (double) Arrays.stream(errors[errors.length - 1]).filter(error -> error == 0).count()
        / RUNS;
  }

  /** The mean error at the end. */
  public double error() {
    return means()[errors.length - 1];
  }

  /** The mean error after each epoch. */
  public double[] means() {
    return Arrays.stream(errors).mapToDouble(runs -> Arrays.stream(runs).sum() / RUNS).toArray();
  }

  /** The standard deviation of the error after each epoch. */
  public double[] deviations() {
    double[] deviations = means();
    for (int epoch = 0; epoch < errors.length; epoch++) {
      double mean = deviations[epoch];
      deviations[epoch] =
          Math.sqrt(
              Arrays.stream(errors[epoch]).map(e -> (e - mean) * (e - mean)).sum() / (RUNS - 1));
    }
    return deviations;
  }
}
