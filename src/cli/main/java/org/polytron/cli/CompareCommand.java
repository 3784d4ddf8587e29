package org.polytron.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Json;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.cli.experiment.Cell;
import org.polytron.cli.experiment.Contender;
import org.polytron.cli.experiment.Protocol;
import org.polytron.cli.option.DataOptions;
import org.polytron.cli.option.DataReader;
import org.polytron.cli.option.OutputFiles;
import org.polytron.cli.option.ThreadsOption;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code polytron compare}. */
@Command(description = "Compare the five methods of the CCE paper's Table 1 on your data.")
@SuppressWarnings("NullAway.Init")
final class CompareCommand extends Subcommand {
  @Parameters(paramLabel = "TRAIN", description = DataReader.HELP)
  Path trainFile;

  @Option(
      names = "--test",
      paramLabel = "TEST",
      required = true,
      description = "Data to score each method on. No setting is chosen on it.")
  Path testFile;

  @Option(
      names = "--methods",
      paramLabel = "lvq|svm|aamse|ce|cce",
      split = ",",
      description = "The methods to run. Default: all five.")
  List<Contender> contenders = new ArrayList<>();

  @Option(
      names = "--scale",
      paramLabel = "S",
      description = "How each feature is scaled, as for train. Default: minmax.")
  Scale scale = Protocol.SCALE;

  @Option(
      names = "--no-svm-bias",
      description = "Give the SVM no bias, as LIBLINEAR does by default.")
  boolean noSvmBias;

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "Train each method N times with its chosen setting. Default: 1.")
  int seeds = 1;

  @Option(names = "--json", description = "Print the results as one JSON object.")
  boolean json;

  @Mixin ThreadsOption threads;
  @Mixin DataOptions columns;

  @Override
  void run(Terminal terminal) throws IOException {
    Protocol protocol = new Protocol(scale, !noSvmBias, seeds, threads.count());
    EnumSet<Contender> chosen =
        contenders.isEmpty() ? EnumSet.allOf(Contender.class) : EnumSet.copyOf(contenders);
    if (columns.weight != null && chosen.contains(Contender.SVM)) {
      throw new InvalidSettingException(
          "the SVM takes no row weights; drop --weight, or add --methods lvq,aamse,ce,cce");
    }
    new OutputFiles(trainFile, testFile); // Refuses to read standard input twice.
    DataReader reader = new DataReader(terminal, threads.count());
    Dataset train = columns.read(List.of(trainFile), null, reader, testFile);
    if (train.labels().size() < 2) {
      throw new InvalidSettingException(trainFile + ": a comparison needs two or more classes");
    }
    Dataset test = columns.readLike(testFile, null, train.schema(), reader);

    Map<Contender, Cell> cells = new EnumMap<>(Contender.class);
    for (Contender contender : chosen) {
      terminal.status("running " + contender.title());
      Cell cell = protocol.run(contender, train, test, model -> {});
      terminal.note(
          contender.title()
              + ": "
              + (cell.failed() ? "no result: " : cell.summary() + ", ")
              + cell.choice());
      cells.put(contender, cell);
    }
    if (cells.values().stream().allMatch(Cell::failed)) {
      throw new InvalidSettingException("no method could be trained on " + trainFile);
    }
    if (json) {
      Json.print(
          terminal,
          new TreeMap<>(
              Map.of(
                  "rows",
                  train.rows(),
                  "features",
                  train.features(),
                  "classes",
                  train.labels().size(),
                  "methods",
                  asJson(cells))));
    } else {
      List<List<String>> rows =
          new ArrayList<>(List.of(List.of("method", "accuracy %", "setting", "seconds")));
      cells.forEach((contender, cell) ->
          rows.add(
              List.of(
                  contender.title(),
                  cell.summary(),
                  cell.failed() ? "none" : cell.choice(),
                  Text.decimal(cell.seconds(), 1))));
      terminal.print(Text.table(rows));
    }
  }

  /** The cells by method, as {@code compare} and {@code reproduce} print them. */
  static Map<String, Object> asJson(Map<Contender, Cell> cells) {
    Map<String, Object> methods = new LinkedHashMap<>();
    cells.forEach((contender, cell) -> {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      object.put("accuracy", cell.mean());
      object.put("deviation", cell.deviation());
      object.put("accuracies", cell.accuracies());
      object.put(cell.failed() ? "failure" : "setting", cell.setting());
      object.put("search_rows", cell.searchRows() == 0 ? null : cell.searchRows());
      object.put("seconds", cell.seconds());
      methods.put(contender.key(), object);
    });
    return methods;
  }
}
