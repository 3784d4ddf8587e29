package org.polytron.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Json;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.option.BadRows;
import org.polytron.cli.option.DataReader;
import org.polytron.cli.option.ModelAndData;
import org.polytron.cli.option.OutputFiles;
import org.polytron.cli.option.PositiveOption;
import org.polytron.cli.option.ThreadsOption;
import org.polytron.cli.report.EvaluationPage;
import org.polytron.cli.summary.EvaluationReport;
import org.polytron.cli.summary.ModelSummary;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code polytron evaluate}. */
@Command(description = "Score a model on labelled data.")
@SuppressWarnings("NullAway.Init")
final class EvaluateCommand extends Subcommand {
  private static final int WINDOW_ROWS = 1 << 18;

  @Mixin ModelAndData inputs;

  @Option(names = "--json", description = "Print the results as one JSON object.")
  boolean json;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PAGE",
      description = "Where to write an HTML page, with curves and thresholds for two classes.")
  @Nullable Path output;

  @Mixin PositiveOption positive;
  @Mixin BadRows badRows;

  @Mixin ThreadsOption threads;

  @Override
  void run(Terminal terminal) throws IOException {
    inputs.outputs().check(output, "html", "htm");
    Classifier model = ModelFiles.load(inputs.modelFile);
    Evaluator evaluator = new Evaluator(model, threads.count(), positive.label);
    badRows.stream(
        new DataReader(terminal, threads.count()),
        inputs.dataFile,
        inputs.readOptions(model),
        "evaluating",
        WINDOW_ROWS,
        evaluator::add);
    EvaluationReport report = new EvaluationReport(evaluator.result());
    report.warnOfUnknownLabels(terminal);
    if (json) {
      Map<String, Object> members = ModelSummary.members(model);
      members.put("rows", report.result().rows());
      members.put("skipped_rows", badRows.count());
      members.putAll(report.summary());
      members.putAll(report.details());
      Json.print(terminal, members);
    } else {
      report.printSummary(terminal, "");
      report.printDetails(terminal);
    }
    if (output != null) {
      terminal.flush();
      OutputFiles.write(output, file -> EvaluationPage.write(inputs.title(), report, file));
      terminal.note("wrote " + output);
    }
  }
}
