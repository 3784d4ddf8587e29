package org.polytron.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Faults;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.cli.option.OutputFiles;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Model;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.Setting;
import org.polytron.io.AtomicFiles;
import org.polytron.io.Checkpoint;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.TrainingState;

/**
 * The checkpoint file of one {@code train} run, if it has one: when to write, read and remove it.
 */
final class Checkpoints {
  private static final double DEFAULT_SECONDS = 60;

  // What a run was asked to do is its flags, and a hash of each input under one of these names.
  private static final String DATA = "the training data";
  private static final String VALIDATION = "the validation data";
  private static final String START = "the model of --from";

  private final Terminal terminal;
  private final CheckpointOptions options;
  private final @Nullable Path file;
  private final double seconds;

  /** Whether an unfinished run has the usual name, so that this one takes another. */
  private final boolean displaced;

  private Supplier<Map<String, String>> describe = Map::of;
  private @Nullable Map<String, String> request;
  private long lastNanos;
  private boolean holdsThisRun;

  Checkpoints(CheckpointOptions options, @Nullable Path model, Terminal terminal) {
    this.terminal = terminal;
    this.options = options;
    this.seconds = Objects.requireNonNullElse(options.seconds, DEFAULT_SECONDS);
    Path usual = OutputFiles.beside(model, ".checkpoint");
    Path free = usual;
    for (int number = 2; !options.resume && free != null && Files.exists(free); number++) {
      free = OutputFiles.beside(model, ".checkpoint-" + number);
    }
    this.file = options.file == null ? free : options.file;
    this.displaced = options.file == null && !Objects.equals(free, usual);
    if (displaced) {
      terminal.note(
          "starting from the beginning; " + usual + " is kept, and --resume would go on from it");
    }
    if (options.anyGiven() && file == null) {
      throw new InvalidSettingException(
          "checkpoints need a place; add -o MODEL or --checkpoint FILE");
    }
    if (!(seconds >= 0)) {
      throw new InvalidSettingException(
          "checkpoint-every: expected 0 or more seconds, found " + seconds);
    }
  }

  @Nullable Path file() {
    return file;
  }

  /** The state to go on from, if that was asked for and there is one. */
  @Nullable Checkpoint load() throws IOException {
    if (file == null || !Files.exists(file)) {
      if (options.resume) {
        terminal.note("there is no checkpoint at " + file + " yet; starting from the beginning");
      }
      return null;
    }
    if (options.resume) {
      return Checkpoint.load(file);
    }
    throw new InvalidSettingException(
        file + " exists; add --resume to go on from it, or delete it to start again");
  }

  /** Says what the run is. Its inputs are hashed only if a checkpoint is read or written. */
  void begin(
      Method method,
      Map<String, String> flags,
      Dataset data,
      @Nullable Dataset validation,
      @Nullable Model start) {
    lastNanos = System.nanoTime();
    describe =
        () -> {
          Map<String, String> described = new LinkedHashMap<>();
          flags.forEach((name, value) -> described.put("--" + name, value));
          if (!method.hasProbabilities()) {
            described.put("--method", Setting.spell(method));
          }
          described.put(DATA, hash(data));
          if (validation != null) {
            described.put(VALIDATION, hash(validation));
          }
          if (start != null) {
            described.put(START, start.weightsHash());
          }
          return described;
        };
  }

  private static String hash(Dataset data) {
    return Long.toHexString(new ColumnStatistics(data).fingerprint());
  }

  /** The checkpoint's state, unless it belongs to another run. */
  TrainingState accept(Checkpoint checkpoint) {
    TrainingState state = checkpoint.state();
    Map<String, String> asked = request();
    Set<String> names = new TreeSet<>(asked.keySet());
    names.addAll(checkpoint.request().keySet());
    if (!checkpoint.request().containsKey(DATA)) {
      // It was saved from Java. The state has a hash of its own, which resuming checks.
      names.removeIf(name -> !name.startsWith("--"));
    }
    for (String name : names) {
      String before = checkpoint.request().getOrDefault(name, "not given");
      String now = asked.getOrDefault(name, "not given");
      if (!before.equals(now)) {
        throw new InvalidSettingException(
            "cannot resume from "
                + file
                + ": "
                + name
                + (name.startsWith("--") ? " was " + before + " and is now " + now : " has changed")
                + "; repeat the first command, or delete the checkpoint to start again");
      }
    }

    holdsThisRun = true;
    terminal.note("resuming from " + file + " at " + Text.percent(state.done()));
    return state;
  }

  boolean isDue() {
    return file != null && System.nanoTime() - lastNanos >= seconds * 1e9;
  }

  /** A failure, such as a full disk, leaves the last checkpoint whole and does not end the run. */
  void save(Supplier<TrainingState> state) {
    if (file != null) {
      try {
        TrainingState now = state.get();
        new Checkpoint(now, request()).save(file);
        holdsThisRun = true;
      } catch (IOException | OutOfMemoryError e) {
        terminal.note("warning: cannot write " + file + ": " + Faults.message(e));
      }
      lastNanos = System.nanoTime();
    }
  }

  /** What to add to the command, to go on from this run's checkpoint. */
  String resumeFlags() {
    return displaced ? "--resume --checkpoint " + Text.shellWord(String.valueOf(file)) : "--resume";
  }

  /** Whether this run has read or written the file. */
  boolean holdsThisRun() {
    return holdsThisRun;
  }

  /** Removes the checkpoint of a run that has ended. */
  void discard() throws IOException {
    if (file != null && holdsThisRun && !AtomicFiles.isDevice(file)) {
      Files.deleteIfExists(file);
    }
  }

  private Map<String, String> request() {
    if (request == null) {
      request = describe.get();
    }
    return request;
  }
}
