package org.polytron.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.polytron.data.Scale;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.Optimizer;

/**
 * Proposes settings near the best so far, none twice: first by one move at a time, starting with
 * the move that last helped, and then by several at random. A proposal lists its changes to the
 * start.
 */
final class Neighbourhood {
  private static final int RANDOM_TRIES = 200;

  /** A setting's step, forwards or backwards. */
  private record Move(Setting<?> setting, Setting.Step step, double factor) {}

  private final Settings start;
  private final long seed;
  private final List<Move> moves = new ArrayList<>();
  private final List<Settings> choices = new ArrayList<>();
  private final Set<Settings> tried = new HashSet<>(Set.of(Settings.NONE));
  private Settings best = Settings.NONE;
  private long draws;

  /** Varies those settings of a model's leading member that are not fixed. */
  Neighbourhood(Model model, Settings fixed, long seed) {
    this.start = model.lead().design().settings();
    this.seed = seed;
    boolean layered = !start.getOrOff(Setting.HIDDEN).isEmpty();
    boolean folded = start.getOrOff(Setting.FOLDS) > 0;
    // With folds the temperature is fitted, and without them there is nothing to gain from members.
    Settings open =
        start.only(setting ->
            !fixed.has(setting)
                && !setting.equals(folded ? Setting.TEMPERATURE : Setting.MEMBERS)
                && (layered || !setting.equals(Setting.HIDDEN_DROPOUT)));
    Scaling scaling = model.encoding(model.lead().design()).scaling();

    addChoices(
        open,
        Setting.SCALE,
        List.of(
            Scale.STANDARD,
            Scale.ROBUST,
            scaling.sparse() ? Scale.TFIDF : Scale.SHARED,
            Scale.MINMAX));
    for (Setting<?> setting : open.list()) {
      Setting.Step step = setting.step();
      if (step != null
          && !(setting.equals(Setting.BATCH) && start.is(Setting.OPTIMIZER, Optimizer.PA))) {
        moves.add(new Move(setting, step, step.factor()));
        moves.add(new Move(setting, step, 1 / step.factor()));
      }
    }
    moves.sort(Comparator.comparingInt(move -> move.step.rank()));
  }

  private <T> void addChoices(Settings open, Setting<T> setting, List<T> values) {
    if (open.has(setting)) {
      values.forEach(value -> choices.add(Settings.NONE.with(setting, value)));
    }
  }

  /** Makes a proposal the centre, and puts the moves that led to it first. */
  void centreOn(Settings changes) {
    for (Move move : List.copyOf(moves)) {
      if (apply(move, best).equals(changes)) {
        moves.remove(move);
        moves.add(0, move);
      }
    }
    best = changes;
  }

  /** The next proposal; empty if none is left. */
  Optional<Settings> next() {
    for (Move move : List.copyOf(moves)) {
      Settings proposal = apply(move, best);
      if (tried.add(proposal)) {
        // Every move has its turn before one is tried again from a new centre.
        moves.remove(move);
        moves.add(move);
        return Optional.of(proposal);
      }
    }
    for (Settings choice : choices) {
      Settings proposal = choice.over(best).unlike(start);
      if (tried.add(proposal)) {
        return Optional.of(proposal);
      }
    }
    for (int attempt = 0; attempt < RANDOM_TRIES && !moves.isEmpty(); attempt++) {
      Settings proposal = best;
      for (int step = 0; step < 2 + attempt % 3; step++) {
        proposal =
            apply(moves.get(Math.floorMod(Seeds.derive(seed, draws++), moves.size())), proposal);
      }
      if (tried.add(proposal)) {
        return Optional.of(proposal);
      }
    }
    return Optional.empty();
  }

  private Settings apply(Move move, Settings changes) {
    return changes.over(start).map(move.setting, value -> moved(move, value)).unlike(start);
  }

  /** Below its least value a setting is 0, if it can be off. Otherwise it stays within bounds. */
  private static double moved(Move move, double value) {
    double moved = value * move.factor;
    if (move.step.canBeOff() && moved < move.step.least()) {
      return move.factor > 1 ? move.step.least() : 0;
    }
    return (move.factor > 1 ? moved > move.step.most() : moved < move.step.least()) ? value : moved;
  }
}
