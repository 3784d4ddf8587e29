package org.polytron.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.option.ModelAndData;
import org.polytron.cli.option.PositiveOption;
import org.polytron.cli.option.RowListing;
import org.polytron.cli.summary.Decision;
import org.polytron.cli.summary.PredictionFormat;
import org.polytron.cli.summary.PredictionFormat.Columns;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code polytron predict}. */
@Command(description = "Print a model's label for each row of some data.")
@SuppressWarnings("NullAway.Init")
final class PredictCommand extends Subcommand {

  @Mixin ModelAndData inputs;

  @Option(
      names = "--probabilities",
      description = "[cce, ce] Print CSV of the label and each class's probability.")
  boolean probabilities;

  @Option(
      names = "--class-scores",
      description =
          "Print CSV of the label and each class's score: its probability, or for aamse and lvq a"
              + " distance, of which the lowest wins.")
  boolean classScores;

  @Option(names = "--scores", description = "Print CSV of the label and each neuron's raw score.")
  boolean neuronScores;

  @Option(
      names = "--top",
      paramLabel = "K",
      description = "Print CSV of the K best labels, each with its class's score.")
  @Nullable Integer top;

  @Option(
      names = "--threshold",
      paramLabel = "P",
      description =
          "Of two classes, give the positive one from this probability on. Default: the likelier.")
  @Nullable Float threshold;

  @Option(
      names = "--min-probability",
      paramLabel = "P",
      description = "Leave the label empty where its probability is below this.")
  @Nullable Float least;

  @Mixin PositiveOption positive;
  @Mixin RowListing listing;

  @Override
  void run(Terminal terminal) throws IOException {
    Columns columns = columns();
    listing.check(inputs);
    Classifier model = ModelFiles.load(inputs.modelFile);
    if ((probabilities || threshold != null || least != null)
        && !model.method().hasProbabilities()) {
      throw new InvalidSettingException(
          "a model of the method "
              + Setting.spell(model.method())
              + " has no probabilities; use --class-scores or --top K, or train with --method cce");
    }
    PredictionFormat format =
        new PredictionFormat(
            model, columns, top == null ? 1 : top, decision(model, terminal), listing.isCsv());
    listing.print(model, inputs, format, "predicting", terminal);
  }

  private Decision decision(Classifier model, Terminal terminal) {
    int k = Model.of(model).positive(positive.label);
    if ((threshold != null || least != null) && top != null) {
      throw new InvalidSettingException(
          "--top ranks the classes, and takes neither --threshold nor --min-probability");
    } else if (threshold != null && k < 0) {
      throw new InvalidSettingException(
          "--threshold needs two classes, and the model has "
              + model.labels().size()
              + "; to abstain, give --min-probability");
    }
    Decision decision =
        new Decision(
            threshold == null ? -1 : k,
            probability("--threshold", threshold),
            probability("--min-probability", least));
    if (threshold != null) {
      terminal.note(
          "the label is '"
              + model.labels().get(k)
              + "' where its probability is at least "
              + threshold);
    }
    return decision;
  }

  private static float probability(String option, @Nullable Float given) {
    if (given != null && !(given >= 0 && given <= 1)) {
      throw new InvalidSettingException(
          option + ": expected a probability from 0 to 1, found " + given);
    }
    return given == null ? 0 : given;
  }

  private Columns columns() {
    if ((probabilities || classScores ? 1 : 0) + (neuronScores ? 1 : 0) > 1
        || (top != null && (classScores || neuronScores))) {
      throw new InvalidSettingException(
          "choose one of --probabilities, --class-scores, --scores and --top");
    }
    if (top != null && top < 1) {
      throw new InvalidSettingException("top: expected 1 or more, found " + top);
    }
    if (top != null) {
      return Columns.TOP;
    }
    if (neuronScores) {
      return Columns.NEURONS;
    }
    return probabilities || classScores ? Columns.CLASSES : Columns.NONE;
  }
}
