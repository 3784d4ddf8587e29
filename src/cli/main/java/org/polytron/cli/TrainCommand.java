package org.polytron.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Failure;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.option.DataOptions;
import org.polytron.cli.option.DataReader;
import org.polytron.cli.option.OutputFiles;
import org.polytron.cli.option.SettingFlags;
import org.polytron.cli.option.ThreadsOption;
import org.polytron.cli.report.LearningCurve;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Model;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.io.Checkpoint;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;
import org.polytron.model.Evaluator;
import org.polytron.model.Method;
import org.polytron.train.TrainingListener;
import org.polytron.train.TrainingState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code polytron train}. Whatever can fail is tried before the training starts. */
@Command(
    description = "Train a model, and score it on test data.",
    footer = {
      "",
      "A setting marked Paper has that value under --recipe paper. By default it is chosen from the data, and train prints its choices as flags. An option marked [methods] is only for those."
    })
@SuppressWarnings("NullAway.Init")
final class TrainCommand extends Subcommand {
  /** A sample of so many gives the training accuracy to about a tenth of a point. */
  private static final int SCORED_TRAINING_ROWS = 100_000;

  @Parameters(
      paramLabel = "DATA",
      arity = "1..*",
      description = DataReader.HELP + " Several files are one data set.")
  List<Path> dataFiles;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "MODEL",
      description = "Where to save the model. Without it nothing is saved.")
  @Nullable Path output;

  @Option(
      names = "--test",
      paramLabel = "DATA",
      description = "Data to score the finished model on.")
  @Nullable Path testFile;

  @Option(
      names = "--test-labels",
      paramLabel = "FILE",
      description = "The labels of test data in a .npy file.")
  @Nullable Path testLabels;

  @Option(
      names = "--validation",
      paramLabel = "DATA",
      description = "Data to score the model on after each epoch.")
  @Nullable Path validationFile;

  @Option(
      names = "--method",
      paramLabel = "cce|ce|aamse|diva|lvq",
      description =
          "Competitive cross-entropy, the same with one neuron a class, the divergent"
              + " autoassociator, the same with a hidden layer, or learning vector quantisation. Default: cce.")
  Method method = Method.CCE;

  @Option(
      names = "--from",
      paramLabel = "MODEL",
      description =
          "[cce, ce] Go on from a saved model: its weights, classes, scaling and settings.")
  @Nullable Path startFile;

  @Option(
      names = "--curve",
      paramLabel = "FILE",
      description = "Where to draw the learning curve: an .html file.")
  @Nullable Path curveFile;

  @Option(names = "--json", description = "Print the results as one JSON object.")
  boolean json;

  @Mixin ThreadsOption threads;
  @Mixin DataOptions columns;
  @Mixin CheckpointOptions checkpointing;

  private final SettingFlags settings = new SettingFlags();

  @Override
  void addOptions(CommandSpec spec) {
    settings.addTo(spec);
  }

  @Override
  void run(Terminal terminal) throws IOException {
    Map<String, String> flags = settings.given(method);
    Model start = startFile == null ? null : Model.of(ModelFiles.load(startFile));
    Job job =
        new Job(
            method,
            Settings.parse(method, flags),
            threads.count(),
            TrainingListener.NONE,
            null,
            start);
    Checkpoints checkpoints = new Checkpoints(checkpointing, output, terminal);
    Path partial = partialFile();
    new OutputFiles(dataFiles, testLabels, columns.labelFile(), testFile, validationFile, startFile)
        .check(output)
        .check(partial)
        .check(checkpoints.file())
        .check(curveFile, "html", "htm");

    checkExists(testFile);
    checkExists(validationFile);
    Checkpoint checkpoint = checkpoints.load();

    DataReader reader = new DataReader(terminal, threads.count());
    Dataset data =
        columns.read(
            dataFiles,
            start == null ? null : start.encoder().schema(),
            reader,
            testFile,
            validationFile);
    Dataset validation =
        validationFile == null
            ? null
            : columns.readLike(validationFile, null, data.schema(), reader);
    Dataset test =
        testFile == null ? null : columns.readLike(testFile, testLabels, data.schema(), reader);
    checkpoints.begin(method, flags, data, validation, start);
    TrainingState resumed = checkpoint == null ? null : checkpoints.accept(checkpoint);
    if (output == null) {
      terminal.note("the model will not be saved; add -o MODEL to keep it");
    }

    TrainingMonitor monitor = new TrainingMonitor(terminal, checkpoints, leadingFlags(), resumed);
    Classifier model;
    try (monitor) {
      // A checkpoint has been held to the flags already, and has the settings.
      Settings given = resumed == null ? job.given() : Settings.NONE;
      Job watched = new Job(method, given, job.threads(), monitor, validation, start);
      model = resumed == null ? watched.fit(data) : watched.resume(RunState.of(resumed), data);
    }
    if (monitor.wasStopped()) {
      throw new Failure(keepWorkSoFar(model, partial, checkpoints));
    }
    if (output != null) {
      OutputFiles.saveModel(model, output);
      terminal.note("saved the model to " + output);
    }
    checkpoints.discard();
    if (resumed != null && partial != null) {
      Files.deleteIfExists(partial);
    }
    terminal.interruption().release();
    Evaluation onTest = test == null || testFile == null ? null : score(model, test, testFile);
    boolean outOfFold = validation == null && job.given().getOrOff(Setting.VALIDATION_SHARE) == 0;
    double onTraining =
        score(model, data.sample(SCORED_TRAINING_ROWS, 0), dataFiles.get(0)).accuracy();
    new TrainingReport(model, monitor, data.rows(), onTraining, onTest, outOfFold)
        .print(terminal, json);
    if (curveFile != null) {
      terminal.flush();
      OutputFiles.write(curveFile, file -> LearningCurve.write(monitor.epochs(), file));
    }
  }

  private Evaluation score(Classifier model, Dataset data, Path file) {
    try {
      return new Evaluator(model, threads.count()).add(data).result();
    } catch (InvalidDataException e) {
      throw DataReader.located(file, e);
    }
  }

  /** Where an unfinished model goes. That of an earlier run may be this one's start. */
  private @Nullable Path partialFile() throws IOException {
    Path partial = OutputFiles.beside(output, ".partial");
    return partial != null
            && startFile != null
            && Files.exists(partial)
            && Files.isSameFile(partial, startFile)
        ? OutputFiles.beside(partial, ".partial")
        : partial;
  }

  /** Spares the wait for the training data, if a later file's name is mistyped. */
  private static void checkExists(@Nullable Path file) throws IOException {
    if (file != null && !OutputFiles.isDash(file)) {
      file.getFileSystem().provider().checkAccess(file);
    }
  }

  /** What the printed settings need besides the trainer's own. */
  private Map<String, String> leadingFlags() {
    Map<String, String> lead = new LinkedHashMap<>();
    if (method != Method.CCE) {
      lead.put("method", Setting.spell(method));
    }
    if (startFile != null) {
      lead.put("from", startFile.toString());
    }
    return lead;
  }

  /** Saves an unfinished model, and returns what to tell the user. */
  private static String keepWorkSoFar(
      Classifier model, @Nullable Path partial, Checkpoints checkpoints) {
    String message = "interrupted";
    if (partial != null) {
      OutputFiles.saveModel(model, partial);
      message += "; the model so far is in " + partial;
    }
    if (checkpoints.holdsThisRun()) {
      message +=
          "\nto go on from "
              + checkpoints.file()
              + ", repeat the command with "
              + checkpoints.resumeFlags();
    } else if (partial == null) {
      message += "; nothing was saved, because -o names no file";
    }
    return message;
  }
}
