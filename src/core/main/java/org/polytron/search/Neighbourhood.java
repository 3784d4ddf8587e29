package org.polytron.search;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.polytron.data.Scale;
import org.polytron.internal.math.Seeds;
import org.polytron.model.Classifier;
import org.polytron.train.Metric;

/**
 * Proposes settings near the best so far, none twice: first by one move at a time, starting with
 * the move that last helped, and then by several at random. A proposal lists its changes to the
 * start.
 */
final class Neighbourhood {
  private static final int RANDOM_TRIES = 200;

  /** Past this, finding a metric can outlast the budget. */
  private static final int METRIC_FEATURES = 300;

  /** A step that multiplies a setting. Below its least value the setting is 0, if it can be off. */
  private record Move(String flag, double factor, double least, double most, Kind kind) {}

  private enum Kind {
    COUNT,
    NUMBER,
    OPTIONAL
  }

  /** In the order in which they tend to matter. */
  private static final List<Move> MOVES =
      List.of(
          new Move("neurons", 2, 1, 256, Kind.COUNT),
          new Move("epochs", 2, 1, 5000, Kind.COUNT),
          new Move("noise", 1.6, 0.05, 3, Kind.OPTIONAL),
          new Move("rate", 2.5, 1e-12, 100, Kind.NUMBER),
          new Move("weight-decay", 4, 1e-5, 1, Kind.OPTIONAL),
          new Move("dropout", 1.4, 0.1, 0.9, Kind.OPTIONAL),
          new Move("batch", 0.5, 1, 4096, Kind.COUNT),
          new Move("init-scale", 2, 1e-3, 100, Kind.NUMBER),
          new Move("temperature", 1.3, 0.05, 20, Kind.NUMBER));

  private final Map<String, String> start;
  private final List<Map.Entry<String, String>> choices = new ArrayList<>();
  private final long seed;
  private final Set<Map<String, String>> tried = new HashSet<>(Set.of(Map.of()));
  private final List<Move> moves = new ArrayList<>();
  private Map<String, String> best = Map.of();
  private long draws;

  /** Varies those of a model's settings that are not fixed. */
  Neighbourhood(Classifier model, Set<String> fixed, long seed) {
    this.start = model.provenance();
    this.seed = seed;
    boolean sparse = model.scaling().sparse();
    if (!sparse && model.scaling().features() <= METRIC_FEATURES) {
      addChoices("metric", fixed, Metric.values());
    }
    addChoices(
        "scale",
        fixed,
        Scale.STANDARD,
        Scale.ROBUST,
        sparse ? Scale.TFIDF : Scale.SHARED,
        Scale.MINMAX);
    for (Move move : MOVES) {
      boolean noBatches = move.flag.equals("batch") && "pa".equals(start.get("optimizer"));
      if (start.containsKey(move.flag) && !fixed.contains(move.flag) && !noBatches) {
        moves.add(move);
        moves.add(new Move(move.flag, 1 / move.factor, move.least, move.most, move.kind));
      }
    }
  }

  private void addChoices(String flag, Set<String> fixed, Enum<?>... values) {
    for (int i = 0; i < values.length && start.containsKey(flag) && !fixed.contains(flag); i++) {
      choices.add(Map.entry(flag, values[i].name().toLowerCase(Locale.ROOT)));
    }
  }

  /** Makes a proposal the centre, and puts the moves that led to it first. */
  void centreOn(Map<String, String> changes) {
    for (Move move : List.copyOf(moves)) {
      if (apply(move, best).equals(changes)) {
        moves.remove(move);
        moves.add(0, move);
      }
    }
    best = changes;
  }

  /** The next proposal; empty if none is left. */
  Optional<Map<String, String>> next() {
    for (Move move : List.copyOf(moves)) {
      Map<String, String> proposal = apply(move, best);
      if (tried.add(proposal)) {
        // Every move has its turn before one is tried again from a new centre.
        moves.remove(move);
        moves.add(move);
        return Optional.of(proposal);
      }
    }
    for (Map.Entry<String, String> choice : choices) {
      Map<String, String> proposal = with(best, choice.getKey(), choice.getValue());
      if (tried.add(proposal)) {
        return Optional.of(proposal);
      }
    }
    for (int attempt = 0; attempt < RANDOM_TRIES && !moves.isEmpty(); attempt++) {
      Map<String, String> proposal = best;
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

  private Map<String, String> apply(Move move, Map<String, String> changes) {
    double value = Double.parseDouble(changes.getOrDefault(move.flag, start.get(move.flag)));
    double moved = value * move.factor;
    if (move.kind == Kind.OPTIONAL && moved < move.least) {
      moved = move.factor > 1 ? move.least : 0;
    } else if (move.factor > 1 ? moved > move.most : moved < move.least) {
      moved = value;
    }
    if (moved == value) {
      return changes;
    }
    BigDecimal rounded =
        move.kind == Kind.COUNT
            ? BigDecimal.valueOf(Math.round(moved))
            : BigDecimal.valueOf(moved).round(new MathContext(2));
    return with(changes, move.flag, rounded.stripTrailingZeros().toPlainString());
  }

  private Map<String, String> with(Map<String, String> changes, String flag, String value) {
    Map<String, String> changed = new LinkedHashMap<>(changes);
    changed.put(flag, value);
    changed.remove(flag, start.get(flag));
    return changed;
  }
}
