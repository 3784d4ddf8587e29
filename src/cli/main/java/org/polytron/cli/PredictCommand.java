package org.polytron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.option.BadRows;
import org.polytron.cli.option.DataReader;
import org.polytron.cli.option.ModelAndData;
import org.polytron.cli.option.OutputFiles;
import org.polytron.cli.option.ThreadsOption;
import org.polytron.cli.summary.PredictionFormat;
import org.polytron.cli.summary.PredictionFormat.Columns;
import org.polytron.data.Dataset;
import org.polytron.internal.net.Predictor;
import org.polytron.internal.setting.Setting;
import org.polytron.io.AtomicFiles;
import org.polytron.io.ModelFiles;
import org.polytron.io.ReadOptions;
import org.polytron.model.Classifier;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code polytron predict}. Rows are scored and formatted in parallel, and printed in order. */
@Command(description = "Print a model's label for each row of some data.")
@SuppressWarnings("NullAway.Init")
final class PredictCommand extends Subcommand {
  /** The most cells whose text is held in memory at once. */
  private static final int WINDOW_CELLS = 1 << 20;

  @Mixin ModelAndData inputs;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where to write the predictions. Default: standard output.")
  @Nullable Path output;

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

  @Mixin BadRows badRows;

  @Mixin ThreadsOption threads;

  @Override
  void run(Terminal terminal) throws IOException {
    Columns columns = columns();
    Path file = output == null || OutputFiles.isDash(output) ? null : output;
    inputs.outputs().check(file);
    Classifier model = ModelFiles.load(inputs.modelFile);
    if (probabilities && !model.method().hasProbabilities()) {
      throw new InvalidSettingException(
          "a model of the method "
              + Setting.spell(model.method())
              + " has no probabilities; use --class-scores or --top K, or train with --method cce");
    }
    boolean csv = String.valueOf(file).toLowerCase(Locale.ROOT).endsWith(".csv");
    PredictionFormat format = new PredictionFormat(model, columns, top == null ? 1 : top, csv);
    if (file == null) {
      predict(model, format, terminal, terminal::write);
    } else {
      AtomicFiles.write(
          file,
          out -> {
            predict(
                model,
                format,
                terminal,
                bytes -> OutputFiles.write(file, unused -> out.write(bytes)));
            OutputFiles.write(file, unused -> out.flush());
          });
    }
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

  private void predict(
      Classifier model, PredictionFormat format, Terminal terminal, Consumer<byte[]> out)
      throws IOException {
    boolean[] begun = {false};
    Consumer<Dataset> printer =
        rows -> {
          Map<Long, byte[]> batches = new ConcurrentSkipListMap<>();
          Predictor.of(model)
              .scan(
                  rows,
                  threads.count(),
                  batch ->
                      batches.put(
                          batch.firstRow(), format.lines(batch, badRows::before).getBytes(UTF_8)));
          if (!begun[0]) {
            begun[0] = true;
            out.accept(format.header().getBytes(UTF_8));
          }
          batches.values().forEach(out);
        };
    ReadOptions options = inputs.readOptions(model).withLabelsRequired(false);
    int window = Math.max(1, WINDOW_CELLS / (format.width() + 1));
    DataReader reader = new DataReader(terminal, threads.count());
    badRows.stream(reader, inputs.dataFile, options, "predicting", window, printer);
    out.accept(((begun[0] ? "" : format.header()) + format.gap(badRows.before(0))).getBytes(UTF_8));
  }
}
