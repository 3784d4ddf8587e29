package org.polytron.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.ProgressBar;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.cli.option.SettingFlags;
import org.polytron.train.Epoch;
import org.polytron.train.TrainingListener;
import org.polytron.train.TrainingState;

/** Follows a run for {@code train}: shows it, records it, and stops it on Ctrl-C. */
final class TrainingMonitor implements TrainingListener, AutoCloseable {
  private final Terminal terminal;
  private final Checkpoints checkpoints;

  private final ProgressBar training;
  private final Map<String, String> settings;
  private final List<Epoch> epochs = new ArrayList<>();
  private @Nullable Outcome outcome;
  private boolean stopped;

  /** The {@code lead} flags go before the trainer's own when the settings are shown. */
  TrainingMonitor(
      Terminal terminal,
      Checkpoints checkpoints,
      Map<String, String> lead,
      @Nullable TrainingState resumed) {
    this.terminal = terminal;
    this.checkpoints = checkpoints;

    this.training = new ProgressBar(terminal, "training");
    this.settings = new LinkedHashMap<>(lead);
    if (resumed != null) {
      epochs.addAll(resumed.history());
    }
  }

  @Override
  public void onPlan(Map<String, String> flags) {
    terminal.interruption().guard();
    settings.putAll(flags);
    terminal.note("settings: " + SettingFlags.asTyped(settings));
  }

  @Override
  public void onOutcome(Outcome ended) {
    outcome = ended;
    settings.putAll(ended.flags());
  }

  Outcome outcome() {
    return Objects.requireNonNull(outcome);
  }

  @Override
  public boolean onEpoch(Epoch epoch) {
    epochs.add(epoch);
    return true;
  }

  @Override
  public boolean onProgress(double done, Supplier<TrainingState> state) {
    training.update(done, terminal.isInteractive() ? lastEpoch() : "");
    stopped = done < 1 && terminal.interruption().isRequested();
    if (stopped || checkpoints.isDue()) {
      checkpoints.save(state);
    }
    return !stopped;
  }

  private String lastEpoch() {
    if (epochs.isEmpty()) {
      return "";
    }
    Epoch last = epochs.getLast();
    return "epoch "
        + last.number()
        + (last.validationAccuracy().isPresent()
            ? ", valid. " + Text.percent(last.validationAccuracy().getAsDouble())
            : ", loss " + Text.decimal(last.loss(), 4));
  }

  /** The flags that repeat the run. */
  Map<String, String> settings() {
    return settings;
  }

  List<Epoch> epochs() {
    return epochs;
  }

  /** Whether the run was cut short. */
  boolean wasStopped() {
    return stopped;
  }

  @Override
  public void close() {
    training.close();
  }
}
