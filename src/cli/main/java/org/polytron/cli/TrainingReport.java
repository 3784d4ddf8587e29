package org.polytron.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Json;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.cli.option.SettingFlags;
import org.polytron.cli.summary.EvaluationReport;
import org.polytron.cli.summary.ModelSummary;
import org.polytron.kernel.Kernels;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;
import org.polytron.train.Epoch;
import org.polytron.train.TrainingListener;

/** The results of {@code train}, as text and as JSON. */
final class TrainingReport {
  private final Classifier model;
  private final TrainingMonitor monitor;
  private final long rows;
  private final boolean outOfFold;
  private final double trainAccuracy;
  private final @Nullable EvaluationReport test;

  TrainingReport(
      Classifier model,
      TrainingMonitor monitor,
      long rows,
      double trainAccuracy,
      @Nullable Evaluation test,
      boolean outOfFold) {
    this.outOfFold = outOfFold;
    this.model = model;
    this.monitor = monitor;
    this.rows = rows;
    this.trainAccuracy = trainAccuracy;
    this.test = test == null ? null : new EvaluationReport(test);
  }

  void print(Terminal terminal, boolean json) throws IOException {
    if (test != null) {
      test.warnOfUnknownLabels(terminal);
    }
    if (json) {
      Json.print(terminal, members());
    } else {
      printText(terminal);
    }
  }

  private void printText(Terminal terminal) {
    double millis = 0;
    for (Epoch epoch : monitor.epochs()) {
      millis += epoch.millis();
    }
    terminal.println(Text.fact("model", ModelSummary.line(model)));
    terminal.println(
        Text.fact(
            "training",
            rows
                + " rows, "
                + monitor.epochs().size()
                + " epochs in "
                + Text.decimal(millis / 1000, 2)
                + " s on the "
                + Kernels.fastest().name()
                + " kernels"));
    TrainingListener.Outcome outcome = monitor.outcome();
    if (!outcome.shares().isEmpty()) {
      List<String> shares = new ArrayList<>();
      outcome
          .shares()
          .forEach((name, share) -> shares.add(name + " " + Text.decimal(100 * share, 0) + "%"));
      terminal.println(Text.fact("chosen", String.join(", ", shares)));
      terminal.println(Text.fact("repeat with", SettingFlags.asTyped(monitor.settings())));
    }
    terminal.println(Text.fact("train accuracy", Text.percent(trainAccuracy)));
    String kind = outOfFold ? "out-of-fold " : "validation ";
    outcome.evaluation().ifPresent(held -> new EvaluationReport(held).printSummary(terminal, kind));
    if (test != null) {
      test.printSummary(terminal, "test ");
    }
  }

  private Map<String, @Nullable Object> members() {
    List<Double> millis = new ArrayList<>();
    List<Double> losses = new ArrayList<>();
    List<Double> validation = new ArrayList<>();
    for (Epoch epoch : monitor.epochs()) {
      millis.add(epoch.millis());
      losses.add(epoch.loss());
      if (epoch.validationAccuracy().isPresent()) {
        validation.add(epoch.validationAccuracy().getAsDouble());
      }
    }
    Map<String, @Nullable Object> json = new LinkedHashMap<>(ModelSummary.members(model));
    json.put("rows", rows);
    json.put("train_accuracy", trainAccuracy);
    json.put("validation_rows", monitor.outcome().rows());
    json.put("validation_accuracy", monitor.outcome().accuracy());
    json.put("validation_log_loss", monitor.outcome().logLoss());
    monitor
        .outcome()
        .evaluation()
        .ifPresent(held ->
            new EvaluationReport(held)
                .summary()
                .forEach((key, value) -> json.put("validation_" + key, value)));
    json.put("candidates", monitor.outcome().shares());
    json.put("test_rows", test == null ? null : test.result().rows());
    json.put("accuracy", null);
    if (test != null) {
      json.putAll(test.summary());
    }
    json.put("kernels", Kernels.fastest().name());
    json.put("settings", monitor.settings());
    json.put("flags", SettingFlags.asTyped(monitor.settings()));
    json.put("epochs", millis.size());
    json.put("epoch_ms", millis);
    json.put("epoch_loss", losses);
    json.put("epoch_validation_accuracy", validation);
    return json;
  }
}
