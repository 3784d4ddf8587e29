package org.polytron.cli;

import java.io.IOException;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.option.ModelAndData;
import org.polytron.cli.option.RowListing;
import org.polytron.cli.summary.ExplanationFormat;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code polytron explain}. */
@Command(
    description =
        "Print each row's label with the columns or words that did most for or against it.",
    footer = {
      "",
      "An effect is what a cell adds to the log odds of the row's label, beside an average cell."
    })
@SuppressWarnings("NullAway.Init")
final class ExplainCommand extends Subcommand {
  @Mixin ModelAndData inputs;

  @Option(
      names = "--top",
      paramLabel = "K",
      description = "The most reasons for a row. Default: 3.")
  int top = 3;

  @Mixin RowListing listing;

  @Override
  void run(Terminal terminal) throws IOException {
    if (top < 1) {
      throw new InvalidSettingException("top: expected 1 or more, found " + top);
    }
    listing.check(inputs);
    Classifier model = ModelFiles.load(inputs.modelFile);
    listing.print(model, inputs, new ExplanationFormat(model, top), "explaining", terminal);
  }
}
