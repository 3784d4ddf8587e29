package org.polytron.train;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.parallel.Team;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluator;

/** Takes AAMSE or LVQ through its epochs: progress, validation, early stopping and cancelling. */
record BaselineFit(
    Settings given,
    Settings paper,
    int threads,
    TrainingListener listener,
    @Nullable Dataset validation) {

  /** Trains the learner that {@code start} makes for the training rows. */
  Classifier run(Dataset data, BiFunction<Dataset, ClassTotals, BaselineLearner> start) {
    Settings settings = given.over(paper);
    Holdout holdout = Holdout.of(data, validation, settings);
    if (holdout.validation() == null && settings.count(Setting.PATIENCE) > 0) {
      throw new InvalidSettingException(
          "patience: stopping early needs validation data or a validation share");
    }
    Dataset training = holdout.training();
    BaselineLearner learner = start.apply(training, ClassTotals.ofLearnable(training));
    listener.onPlan(learner.settings().shortFlags(paper));
    try (Team team = new Team(threads)) {
      return train(learner, training.rows(), holdout.validation(), team);
    }
  }

  private Classifier train(
      BaselineLearner learner, long rows, @Nullable Dataset heldOut, Team team) {
    Settings settings = learner.settings();
    Map<String, String> provenance = Description.provenance(settings.flags(), rows);
    int epochs = settings.count(Setting.EPOCHS);
    int patience = settings.count(Setting.PATIENCE);
    Classifier best = null;
    double bestAccuracy = -1;
    int bestEpoch = 0;
    int number = 0;
    for (boolean goOn = true; goOn && number < epochs; ) {
      long began = System.nanoTime();
      OptionalDouble loss = pass(learner, rows, number++, epochs, team);
      double millis = (System.nanoTime() - began) / 1e6;
      if (loss.isEmpty()) {
        break;
      }
      OptionalDouble accuracy = OptionalDouble.empty();
      if (heldOut != null) {
        Classifier model = learner.model(provenance, number);
        accuracy =
            OptionalDouble.of(new Evaluator(model, threads).add(heldOut).result().accuracy());
        if (patience > 0 && accuracy.getAsDouble() > bestAccuracy) {
          best = model;
          bestAccuracy = accuracy.getAsDouble();
          bestEpoch = number;
        }
      }
      goOn =
          listener.onEpoch(
                  new Epoch(number, loss.getAsDouble(), millis, OptionalDouble.empty(), accuracy))
              && goesOn((double) number / epochs)
              && (patience == 0 || number - bestEpoch < patience);
    }
    return best == null ? learner.model(provenance, number) : best;
  }

  /** An epoch's mean loss; empty if it was cancelled. */
  private OptionalDouble pass(
      BaselineLearner learner, long rows, int epoch, int epochs, Team team) {
    Settings settings = learner.settings();
    Permutation order = new Permutation(rows, Randomness.SHUFFLE.seed(settings.seed(), epoch));
    double loss = 0;
    for (long from = 0; from < rows; from += learner.windowRows()) {
      if (from > 0 && !goesOn((epoch + (double) from / rows) / epochs)) {
        return OptionalDouble.empty();
      }
      loss += learner.learn(order, from, Math.min(rows, from + learner.windowRows()), epoch, team);
      if (!Double.isFinite(loss)) {
        throw new DivergenceException(epoch + 1, settings.number(Setting.RATE));
      }
    }
    return OptionalDouble.of(loss / rows);
  }

  private boolean goesOn(double done) {
    return listener.onProgress(
        done,
        () -> {
          throw new UnsupportedOperationException("only CCE and CE runs can be resumed");
        });
  }
}
