package org.polytron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Csv;
import org.polytron.cli.console.Failure;
import org.polytron.cli.console.Json;
import org.polytron.cli.console.ProgressBar;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.cli.option.DataOptions;
import org.polytron.cli.option.DataReader;
import org.polytron.cli.option.OutputFiles;
import org.polytron.cli.option.SettingFlags;
import org.polytron.cli.option.ThreadsOption;
import org.polytron.data.Dataset;
import org.polytron.internal.setting.Setting;
import org.polytron.io.AtomicFiles;
import org.polytron.model.Evaluator;
import org.polytron.model.Method;
import org.polytron.search.Score;
import org.polytron.search.Tuner;
import org.polytron.search.Tuner.Candidate;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code polytron tune}. */
@Command(
    description =
        "Search for better settings within a time budget. Those that you give stay fixed.")
@SuppressWarnings("NullAway.Init")
final class TuneCommand extends Subcommand {
  private static final int PRINTED_CANDIDATES = 15;

  /** Kept back for Java's start and for writing the results. */
  private static final double OVERHEAD_SECONDS = 0.5;

  @Parameters(
      paramLabel = "DATA",
      arity = "1..*",
      description = DataReader.HELP + " Several files are one data set.")
  List<Path> dataFiles;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "MODEL",
      description = "Where to save the best model. Without it nothing is saved.")
  @Nullable Path output;

  @Option(
      names = "--time",
      paramLabel = "SECONDS",
      description =
          "The budget for the whole command. The default model is always finished. Default: 60.")
  double seconds = 60;

  @Option(
      names = "--table",
      paramLabel = "CSV",
      description =
          "Where to write every candidate. Default: the model's name and .candidates.csv.")
  @Nullable Path tableFile;

  @Option(
      names = "--test",
      paramLabel = "DATA",
      description = "Data to score the best model on. No setting is chosen on it.")
  @Nullable Path testFile;

  @Option(
      names = "--test-labels",
      paramLabel = "FILE",
      description = "The labels of test data in a .npy file.")
  @Nullable Path testLabels;

  @Option(
      names = "--method",
      paramLabel = "cce|ce|aamse|diva|lvq",
      description = "As for train. Default: cce.")
  Method method = Method.CCE;

  @Option(
      names = "--objective",
      paramLabel = "FIGURE",
      description =
          "What candidates are ranked by: log-loss, accuracy, balanced-accuracy, f1, auc or average-precision. Default: log-loss, or accuracy for a method with no probabilities.")
  String objective = "log-loss";

  @Option(names = "--json", description = "Print the results as one JSON object.")
  boolean json;

  @Mixin ThreadsOption threads;
  @Mixin DataOptions columns;

  private final SettingFlags settings = new SettingFlags();

  @Override
  void addOptions(CommandSpec spec) {
    settings.addTo(spec);
  }

  @Override
  void run(Terminal terminal) throws IOException {
    long began = System.nanoTime();
    if (!(seconds > 0 && seconds <= 1e7)) {
      throw new InvalidSettingException(
          "--time: expected more than 0 and at most 10000000 seconds, found " + seconds);
    }
    Tuner tuner = new Tuner(method, settings.given(method), threads.count(), objective());
    Path partial = OutputFiles.beside(output, ".partial");
    Path table = tableFile == null ? OutputFiles.beside(output, ".candidates.csv") : tableFile;
    new OutputFiles(dataFiles, testFile, testLabels, columns.labelFile())
        .check(output)
        .check(partial)
        .check(table, "csv");
    DataReader reader = new DataReader(terminal, threads.count());
    Dataset data = columns.read(dataFiles, null, reader, testFile);
    Dataset test =
        testFile == null ? null : columns.readLike(testFile, testLabels, data.schema(), reader);
    if (output == null) {
      terminal.note("the model will not be saved; add -o MODEL to keep it");
    }

    Tuner.Result result;
    terminal.interruption().guardByInterrupt();
    try (ProgressBar bar = new ProgressBar(terminal, "tuning")) {
      Duration budget =
          Duration.ofNanos(
              (long) (1e9 * (seconds - OVERHEAD_SECONDS)) - (System.nanoTime() - began));
      result =
          tuner.tune(
              data,
              budget,
              candidate -> {
                bar.update(
                    (System.nanoTime() - began) / 1e9 / seconds, describe(candidate.changes()));
                return true;
              });
    } catch (CancellationException interrupted) {
      throw new Failure("interrupted before the first model was finished", interrupted);
    } finally {
      terminal.interruption().stopInterrupting();
    }
    if (terminal.interruption().isRequested()) {
      if (partial != null) {
        OutputFiles.saveModel(result.model(), partial);
      }
      throw new Failure(
          "interrupted; the best model so far "
              + (partial == null ? "was not saved" : "is in " + partial)
              + ", and has the settings "
              + SettingFlags.asTyped(result.flags()));
    }
    if (result.candidates().stream().filter(candidate -> candidate.score().isScored()).count()
        < 2) {
      terminal.note(
          "no other setting was scored, so this is the default model; a search needs more --time");
    }
    if (output != null) {
      OutputFiles.saveModel(result.model(), output);
      terminal.note("saved the model to " + output);
    }
    if (table != null) {
      String csv =
          rows(result).stream()
              .map(row -> row.stream().map(Csv::cell).collect(Collectors.joining(",", "", "\n")))
              .collect(Collectors.joining());
      OutputFiles.write(
          table, file -> AtomicFiles.write(file, out -> out.write(csv.getBytes(UTF_8))));
      terminal.note("wrote the candidates to " + table);
    }
    print(
        terminal,
        result,
        data,
        test == null
            ? Double.NaN
            : new Evaluator(result.model(), threads.count()).add(test).result().accuracy());
  }

  private Tuner.Objective objective() {
    for (Tuner.Objective known : Tuner.Objective.values()) {
      if (known.name().equalsIgnoreCase(objective.replace('-', '_'))) {
        return known;
      }
    }
    throw new InvalidSettingException(
        "--objective: expected log-loss, accuracy, balanced-accuracy, f1, auc or average-precision, found "
            + objective);
  }

  private void print(Terminal terminal, Tuner.Result result, Dataset data, double accuracy)
      throws IOException {
    Map<String, String> flags =
        new LinkedHashMap<>(
            method == Method.CCE ? Map.of() : Map.of("method", Setting.spell(method)));
    flags.putAll(result.flags());
    if (json) {
      Map<String, Object> object = new LinkedHashMap<>();
      object.put("rows", data.rows());
      object.put("features", data.features());
      object.put("classes", data.labels().size());
      object.put("accuracy", accuracy);
      object.put("settings", flags);
      object.put("changes", result.changes());
      object.put("folds", result.folds());
      object.put("candidates", result.candidates().stream().map(this::asJson).toList());
      Json.print(terminal, object);
      return;
    }
    List<List<String>> rows = rows(result);
    terminal.print(
        Text.table(rows.subList(0, Math.min(rows.size(), PRINTED_CANDIDATES + 1))) + "\n");
    terminal.println(
        Text.fact(
            "candidates", result.candidates().size() + ", each on " + result.folds() + " folds"));
    terminal.println(Text.fact("chosen", describe(result.changes())));
    terminal.println(Text.fact("settings", SettingFlags.asTyped(flags)));
    if (!Double.isNaN(accuracy)) {
      terminal.println(Text.fact("test accuracy", Text.percent(accuracy)));
    }
  }

  /** A header, and the candidates. */
  private List<List<String>> rows(Tuner.Result result) {
    Tuner.Objective ranked = objective();
    boolean listed = ranked == Tuner.Objective.LOG_LOSS || ranked == Tuner.Objective.ACCURACY;
    List<List<String>> rows = new ArrayList<>();
    rows.add(new ArrayList<>(List.of("changes", "accuracy", "log_loss", "seconds", "outcome")));
    for (Candidate candidate : result.candidates()) {
      Score score = candidate.score();
      rows.add(
          new ArrayList<>(
              List.of(
                  describe(candidate.changes()),
                  score.isScored() ? Text.decimal(score.accuracy(), 4) : "",
                  score.logLoss().isPresent() ? Text.decimal(score.logLoss().getAsDouble(), 4) : "",
                  score.isScored() ? Text.decimal(score.seconds(), 2) : "",
                  candidate.changes().equals(result.changes()) ? "chosen" : outcome(score))));
    }
    for (int row = 0; !listed && row < rows.size(); row++) {
      OptionalDouble value =
          row == 0 ? OptionalDouble.empty() : ranked.of(result.candidates().get(row - 1).score());
      rows.get(row)
          .add(
              1,
              row == 0
                  ? Setting.spell(ranked)
                  : value.isPresent() ? Text.decimal(value.getAsDouble(), 4) : "");
    }
    return rows;
  }

  private Map<String, Object> asJson(Candidate candidate) {
    Score score = candidate.score();
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("changes", candidate.changes());
    object.put("accuracy", score.isScored() ? score.accuracy() : Double.NaN);
    object.put("log_loss", score.logLoss());
    object.put(Setting.spell(objective()), objective().of(score));
    object.put("seconds", score.isScored() ? score.seconds() : Double.NaN);
    object.put("outcome", outcome(score));
    return object;
  }

  private static String outcome(Score score) {
    return score.outcome() == Score.Outcome.CANCELLED
        ? "unfinished"
        : Setting.spell(score.outcome());
  }

  private static String describe(Map<String, String> changes) {
    return changes.isEmpty()
        ? "the default"
        : changes.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
  }
}
