package org.polytron.cli.experiment;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.polytron.data.Dataset;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.io.AtomicFiles;

/**
 * Keeps one data set's finished cells in files, for as long as the data and the protocol stay the
 * same.
 */
public final class CellStore {
  private final Path folder;
  private final Benchmark benchmark;
  private final String identity;

  public CellStore(
      Path folder,
      Benchmark benchmark,
      Dataset train,
      Dataset test,
      Protocol protocol,
      String version) {
    this.folder = folder;
    this.benchmark = benchmark;
    this.identity =
        List.of(
                version,
                protocol.scale(),
                protocol.svmBias(),
                protocol.seeds(),
                new ColumnStatistics(train).fingerprint(),
                new ColumnStatistics(test.withLabels(train.labels())).fingerprint())
            .toString();
  }

  /** Where a cell's first model is kept, if it is wanted for a figure. */
  public Path modelFile(Contender contender) {
    return file(contender, ".model");
  }

  /** A cell of an earlier run; empty if there is none, or if it is stale or damaged. */
  public Optional<Cell> load(Contender contender) throws IOException {
    Path file = file(contender, ".properties");
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      Properties saved = new Properties();
      saved.load(in);
      Cell cell =
          new Cell(
              saved.getProperty("setting", ""),
              Long.parseLong(saved.getProperty("search-rows", "")),
              Arrays.stream(saved.getProperty("accuracies", "").split(" "))
                  .map(Double::valueOf)
                  .toList(),
              Double.parseDouble(saved.getProperty("seconds", "")));
      return identity.equals(saved.getProperty("identity")) ? Optional.of(cell) : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  public void save(Contender contender, Cell cell) throws IOException {
    Properties saved = new Properties();
    saved.setProperty("identity", identity);
    saved.setProperty("setting", cell.setting());
    saved.setProperty("search-rows", Long.toString(cell.searchRows()));
    saved.setProperty(
        "accuracies",
        cell.accuracies().stream().map(String::valueOf).collect(Collectors.joining(" ")));
    saved.setProperty("seconds", Double.toString(cell.seconds()));
    AtomicFiles.write(file(contender, ".properties"), out -> saved.store(out, null));
  }

  private Path file(Contender contender, String suffix) {
    return folder.resolve(benchmark.folder() + "-" + contender.key() + suffix);
  }
}
