package org.polytron.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Csv;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.summary.RowFormat;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Predictor;
import org.polytron.io.AtomicFiles;
import org.polytron.io.ReadOptions;
import org.polytron.model.Classifier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The options of a command that prints a line for each row, as a mixin. Rows are formatted in
 * parallel, and printed in order.
 */
@SuppressWarnings("NullAway.Init")
public final class RowListing {
  /** The most cells whose text is held in memory at once. */
  private static final int WINDOW_CELLS = 1 << 20;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where to write the lines. Default: standard output.")
  @Nullable Path output;

  @Option(
      names = "--keep",
      paramLabel = "COLUMN",
      split = ",",
      description =
          "Columns of the data, such as an id, to copy to the start of each line. The output is then CSV.")
  List<String> keep = new ArrayList<>();

  @Mixin BadRows badRows;
  @Mixin ThreadsOption threads;

  /** The kept cells of the records that have been read and not yet printed. */
  private final Queue<List<String>> kept = new ArrayDeque<>();

  /** Refuses an output that cannot be written. */
  public void check(ModelAndData inputs) throws IOException {
    inputs.outputs().check(file(), "csv");
  }

  private @Nullable Path file() {
    return output == null || OutputFiles.isDash(output) ? null : output;
  }

  /** Whether even bare labels must be cells of CSV. */
  public boolean isCsv() {
    return !keep.isEmpty() || String.valueOf(file()).toLowerCase(Locale.ROOT).endsWith(".csv");
  }

  /** Prints the lines, under a progress bar for the task. */
  public void print(
      Classifier model, ModelAndData inputs, RowFormat format, String task, Terminal terminal)
      throws IOException {
    Path file = file();
    if (file == null) {
      print(
          model,
          inputs,
          format,
          task,
          terminal,
          bytes -> {
            terminal.write(bytes);
            terminal.flush();
          });
      return;
    }
    AtomicFiles.write(
        file,
        out -> {
          print(
              model,
              inputs,
              format,
              task,
              terminal,
              bytes -> OutputFiles.write(file, _ -> out.write(bytes)));
          OutputFiles.write(file, _ -> out.flush());
        });
  }

  private void print(
      Classifier model,
      ModelAndData inputs,
      RowFormat format,
      String task,
      Terminal terminal,
      Consumer<byte[]> out)
      throws IOException {
    List<String> names = format.header();
    String gap = format.gap();
    StringBuilder text =
        new StringBuilder(format.isTable() || !keep.isEmpty() ? header(names) : "");
    Consumer<Dataset> printer =
        rows -> {
          String[] lines = new String[(int) rows.rows()];
          Predictor.of(model)
              .scan(
                  rows,
                  format.wanted(),
                  threads.count(),
                  batch ->
                      System.arraycopy(
                          format.lines(batch), 0, lines, (int) batch.firstRow(), batch.size()));
          for (int row = 0; row < lines.length; row++) {
            append(gap, badRows.before(row), text);
            append(lines[row], 1, text);
          }
          out.accept(text.toString().getBytes(UTF_8));
          text.setLength(0);
        };
    ReadOptions options =
        inputs.readOptions(model).withLabelsRequired(false).withKept(keep, kept::add);
    badRows.stream(
        new DataReader(terminal, threads.count()),
        inputs.dataFile,
        options,
        task,
        Math.max(1, WINDOW_CELLS / names.size()),
        printer);
    append(gap, badRows.before(0), text);
    out.accept(text.toString().getBytes(UTF_8));
  }

  /** A kept column may have the name of one of ours, as the true label has. */
  private String header(List<String> names) {
    return Stream.concat(
            keep.stream().map(name -> names.contains(name) ? name + " (input)" : name),
            names.stream())
        .map(Csv::cell)
        .collect(Collectors.joining(",", "", "\n"));
  }

  private void append(String line, long times, StringBuilder text) {
    for (long i = 0; i < times; i++) {
      for (String cell : keep.isEmpty() ? List.<String>of() : kept.remove()) {
        text.append(cell.isEmpty() ? "" : Csv.cell(cell)).append(',');
      }
      text.append(line).append('\n');
    }
  }
}
