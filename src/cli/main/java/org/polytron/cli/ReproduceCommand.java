package org.polytron.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Json;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.cli.experiment.Benchmark;
import org.polytron.cli.experiment.Cell;
import org.polytron.cli.experiment.CellStore;
import org.polytron.cli.experiment.Contender;
import org.polytron.cli.experiment.Protocol;
import org.polytron.cli.experiment.Toy;
import org.polytron.cli.experiment.ToyRuns;
import org.polytron.cli.experiment.Toys;
import org.polytron.cli.option.DataReader;
import org.polytron.cli.option.OutputFiles;
import org.polytron.cli.option.ThreadsOption;
import org.polytron.cli.report.NeuronProfiles;
import org.polytron.cli.report.ReproductionPage;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.fit.Version;
import org.polytron.io.ModelFiles;
import org.polytron.io.ReadOptions;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code polytron reproduce}. */
@Command(description = "Repeat the experiments of both papers, and write an HTML report.")
@SuppressWarnings("NullAway.Init")
final class ReproduceCommand extends Subcommand {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "Also run Table 1 and Figure 2, on those of the folders letter, mnist, pendigits, sensorless, sensorless-subset, usps and vowel"
              + " that DIR holds. Each has train.* and test.*, or MNIST's four files.")
  @Nullable Path root;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description =
          "The folder for the report and for finished cells, which a later run reuses. Default: polytron-report.")
  Path folder = Path.of("polytron-report");

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "The seeds for each cell of Table 1. Default: 5.")
  int seeds = 5;

  @Option(names = "--json", description = "Print the results as one JSON object.")
  boolean json;

  @Mixin ThreadsOption threads;

  private final Map<Benchmark, Map<Contender, Cell>> table = new LinkedHashMap<>();
  private @Nullable NeuronProfiles digits;

  /** A data set's two files. */
  private record Source(Benchmark benchmark, Path train, Path test) {}

  @Override
  void run(Terminal terminal) throws IOException {
    Protocol protocol = new Protocol(Protocol.SCALE, true, seeds, threads.count());
    List<Source> sources = root == null ? List.of() : find(root);
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new InvalidSettingException("-o: expected a folder, found the file " + folder);
    }
    Files.createDirectories(sources.isEmpty() ? folder : folder.resolve("cells"));
    Path report = folder.resolve(ReproductionPage.FILE);
    new OutputFiles().check(report, "html", "htm");

    Toys toys = Toys.run();
    for (Source source : sources) {
      runRow(source, protocol, terminal);
    }
    OutputFiles.write(folder, new ReproductionPage(toys, table, digits)::write);
    terminal.note("wrote " + report);
    if (json) {
      Map<String, Object> rows = new LinkedHashMap<>();
      table.forEach(
          (benchmark, cells) -> rows.put(benchmark.folder(), CompareCommand.asJson(cells)));
      Map<String, Object> methods =
          new TreeMap<>(
              Map.of(
                  "cce",
                  asJson(toys.cce()),
                  "aamse",
                  asJson(toys.aamse()),
                  "diva",
                  asJson(toys.diva())));
      Json.print(
          terminal,
          new TreeMap<>(Map.of("toys", methods, "table", rows, "report", report.toString())));
    } else {
      terminal.print(toyTable(toys) + (table.isEmpty() ? "" : "\n" + table1()));
    }
  }

  private static List<Source> find(Path root) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (Benchmark benchmark : Benchmark.ALL) {
      if (Files.isDirectory(root.resolve(benchmark.folder()))) {
        sources.add(new Source(benchmark, benchmark.trainFile(root), benchmark.testFile(root)));
      }
    }
    if (sources.isEmpty()) {
      throw new InvalidSettingException(
          "--data: "
              + root
              + " holds none of the folders "
              + Text.some(Benchmark.ALL.stream().map(Benchmark::folder).toList()));
    }
    return sources;
  }

  private void runRow(Source source, Protocol protocol, Terminal terminal) throws IOException {
    DataReader reader = new DataReader(terminal, threads.count());
    Dataset train = reader.read(source.train(), ReadOptions.defaults());
    Dataset test = reader.read(source.test(), ReadOptions.defaults().withSchema(train.schema()));
    CellStore store =
        new CellStore(
            folder.resolve("cells"), source.benchmark(), train, test, protocol, Version.current());
    Map<Contender, Cell> cells = new EnumMap<>(Contender.class);
    for (Contender contender : Contender.values()) {
      String name = source.benchmark().title() + ", " + contender.title();
      boolean drawn = contender == Contender.CCE && train.schema() instanceof Schema.Image;
      Path modelFile = store.modelFile(contender);
      Cell cell = drawn && !Files.exists(modelFile) ? null : store.load(contender).orElse(null);
      String origin = cell == null ? "" : " (from an earlier run)";
      if (cell == null) {
        terminal.status("running " + name);
        Cell fresh =
            protocol.run(
                contender,
                train,
                test,
                model -> {
                  if (drawn) {
                    OutputFiles.write(modelFile, file -> ModelFiles.save(model, file));
                  }
                });
        OutputFiles.write(folder, _ -> store.save(contender, fresh));
        cell = fresh;
      }
      if (drawn && !cell.failed()) {
        digits = new NeuronProfiles(ModelFiles.load(modelFile), train, threads.count());
      }
      terminal.note(name + ": " + cell.summary() + ", " + cell.choice() + origin);
      cells.put(contender, cell);
    }
    table.put(source.benchmark(), cells);
  }

  private static Map<String, Object> asJson(List<ToyRuns> problems) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (Toy toy : Toy.values()) {
      ToyRuns runs = problems.get(toy.ordinal());
      object.put(toy.key(), new TreeMap<>(Map.of("solved", runs.solved(), "error", runs.error())));
    }
    return object;
  }

  private static String toyTable(Toys toys) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                List.of(
                    "problem",
                    "CCE solved",
                    "error",
                    "AAMSE solved",
                    "error",
                    "DIVA solved",
                    "error")));
    for (Toy toy : Toy.values()) {
      ToyRuns cce = toys.cce().get(toy.ordinal());
      ToyRuns aamse = toys.aamse().get(toy.ordinal());
      ToyRuns diva = toys.diva().get(toy.ordinal());
      rows.add(
          List.of(
              toy.title(),
              Text.percent(cce.solved()),
              Text.percent(cce.error()),
              Text.percent(aamse.solved()),
              Text.percent(aamse.error()),
              Text.percent(diva.solved()),
              Text.percent(diva.error())));
    }
    return Text.table(rows);
  }

  private String table1() {
    List<String> header = new ArrayList<>(List.of("accuracy % (published)"));
    List.of(Contender.values()).forEach(contender -> header.add(contender.title()));
    List<List<String>> rows = new ArrayList<>(List.of(header));
    table.forEach((benchmark, cells) -> {
      List<String> row = new ArrayList<>(List.of(benchmark.title()));
      cells.forEach((contender, cell) ->
          row.add(
              cell.summary()
                  + (benchmark.comparable()
                      ? " (" + Text.decimal(benchmark.published(contender), 2) + ")"
                      : "")));
      rows.add(row);
    });
    return Text.table(rows);
  }
}
