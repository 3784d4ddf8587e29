package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.polytron.data.Scale;
import org.polytron.internal.math.Maths;
import org.polytron.internal.setting.Candidate;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.step.Architecture;
import org.polytron.model.Method;
import org.polytron.train.Optimizer;

/** The default recipe's table: each candidate's settings, sized to the data. */
final class Candidates {

  private static final int MOST_EPOCHS = 50;
  private static final int MOST_BINS = 32;

  /** The bins of all columns together, so that a wide table gets few in each. */
  private static final int ALL_BINS = 600;

  /** Some of a table's columns tell nothing, and centres of fewer rows would follow those. */
  private static final int TABLE_ROWS_A_CENTRE = 20;

  /** The neurons of all classes together, on embeddings. */
  private static final int EMBEDDING_NEURONS = 320;

  /** With fewer rows a class, one fold would choose between candidates by chance. */
  private static final int FEW_SHOTS = 50;

  /**
   * From so many rows on, Muon trains a table's hidden layers better than Adam does in the same
   * time.
   */
  private static final int MUON_ROWS = 8000;

  /**
   * From so many rows on a table gets {@link Candidate#GATED}, and from the second nothing beside
   * it.
   */
  private static final int GATED_ROWS = 25_000;

  static final int VERY_MANY_ROWS = 250_000;

  private static final Settings ADAM =
      settings(Settings.paper(Method.CCE), "recipe default, optimizer adam, schedule linear");

  private static final Map<Candidate, Settings> TABLE =
      new EnumMap<>(
          Map.of(
              Candidate.LAYER,
              settings(
                  ADAM,
                  "scale quartiles, neurons 16, rows-per-neuron 2, init-scale 0.5, rate 0.24, bias-rate 0.125, weight-decay 0.006, gain-rate 1, average 2, skip 0.003"),
              Candidate.HIDDEN,
              settings(
                  ADAM,
                  "scale quartiles, hidden 64,64, neurons 4, init-scale 0.1, rate 0.06, bias-rate 0.25, weight-decay 0.04, gain-rate 2, hidden-dropout 0.1, average 2, skip 0.003"),
              Candidate.GATED,
              settings(
                  ADAM,
                  "scale quartiles, activation gated, init-scale 0.3, optimizer muon, rate 0.18, bias-rate 0.1, gain-rate 0.5"),
              Candidate.SMOOTH,
              settings(
                  ADAM,
                  "scale quartiles, hidden 64,64, neurons 4, init-scale 0.1, rate 0.06, bias-rate 0.25, weight-decay 0.1, gain-rate 2, average 2, skip 0.003"),
              Candidate.LINEAR,
              settings(
                  ADAM,
                  "scale standard, neurons 1, init-scale 0, rate 0.2, weight-decay 0.001, average 2"),
              Candidate.CENTRES,
              settings(
                  ADAM,
                  "neurons 32, init kmeans, init-scale 8, contrast 4, rate 0.04, weight-decay 0.008, skip 0.01"),
              Candidate.WIDE,
              settings(
                  ADAM,
                  "scale wide, neurons 1, init-scale 0, optimizer sgd, batch 1, rate 4, bias-rate 0.002, dropout 0.1, skip 0.01"),
              Candidate.EMBEDDING,
              settings(
                  ADAM,
                  "scale shared, init kmeans, init-scale 16, rows-per-neuron 8, rate 0.04, weight-decay 0.006, noise 1, skip 0.01"),
              Candidate.WORDS,
              settings(
                  ADAM,
                  "scale words, refit on, neurons 1, init-scale 0, optimizer sgd, batch 1, rate 4, bias-rate 0.002, dropout 0.1, skip 0.002")));

  private final Profile profile;
  private final Cost cost;
  private final long rows;

  /** The factor on one member's work. */
  private final double effort;

  Candidates(Profile profile, Cost cost, double effort) {
    this.effort = effort;
    this.profile = profile;
    this.cost = cost;
    this.rows = cost.rows();
  }

  /** Some settings over others, from names and values in the form of the table. */
  static Settings settings(Settings base, String text) {
    Settings settings = base;
    for (String pair : text.split(", ", -1)) {
      int space = pair.indexOf(' ');
      settings =
          settings.parse(
              Objects.requireNonNull(Setting.named(pair.substring(0, space))),
              pair.substring(space + 1));
    }
    return settings;
  }

  /** The candidates that suit the data, the likeliest first. */
  List<Candidate> likely() {
    List<Candidate> networks =
        rows >= VERY_MANY_ROWS
            ? List.of(Candidate.GATED)
            : List.of(rows >= GATED_ROWS ? Candidate.GATED : Candidate.HIDDEN, Candidate.LAYER);
    if (profile.wide()) {
      return Stream.concat(
              Stream.of(Candidate.WIDE), profile.onlyText() ? Stream.empty() : networks.stream())
          .toList();
    } else if (profile.embedded() && profile.unitRows()) {
      return rows < (long) FEW_SHOTS * cost.totals().rows().length
          ? List.of(Candidate.EMBEDDING)
          : List.of(Candidate.EMBEDDING, Candidate.LINEAR);
    } else if (profile.surelyWords()) {
      return List.of(Candidate.WORDS, Candidate.SMOOTH);
    }
    List<Candidate> likely =
        new ArrayList<>(
            profile.oneUnit()
                ? List.of(Candidate.SMOOTH, Candidate.CENTRES, Candidate.LINEAR, Candidate.LAYER)
                : networks);
    if (!profile.oneUnit() && rows < VERY_MANY_ROWS) {
      likely.addAll(List.of(Candidate.LINEAR, Candidate.SMOOTH));
    }
    if (profile.likeWords()) {
      likely.add(1, Candidate.WORDS);
    } else if (profile.embedded()) {
      likely.add(1, Candidate.EMBEDDING);
    }
    return likely;
  }

  /** A candidate's complete settings. */
  Settings sized(Candidate candidate) {
    double visits = 2.5e5 * StrictMath.pow(rows / 1e4, 0.4);
    Settings settings =
        Objects.requireNonNull(TABLE.get(candidate)).with(Setting.CANDIDATES, List.of(candidate));
    Settings batched =
        settings.with(Setting.BATCH, batch(rows)).with(Setting.EPOCHS, epochs(visits, MOST_EPOCHS));
    return switch (candidate) {
      case LAYER -> batched.with(Setting.BINS, bins(1));
      case HIDDEN ->
          rows >= MUON_ROWS
              ? byMuon(batched.with(Setting.BINS, bins(2)), visits)
              : batched
                  .with(Setting.BINS, bins(2))
                  .with(Setting.EPOCHS, epochs(2 * visits, MOST_EPOCHS));
      case GATED -> new GatedSize(settings, cost).at(effort);
      case SMOOTH ->
          profile.oneUnit()
              ? blurred(settings(batched, "gain-rate 0, rate 0.04, weight-decay 0.04, skip 0.02"))
                  .with(Setting.EPOCHS, epochs(1.25 * visits, MOST_EPOCHS))
              : rows >= MUON_ROWS ? byMuon(batched, 0.8 * visits) : batched;
      case LINEAR -> batched.with(Setting.EPOCHS, epochs(visits / 2, MOST_EPOCHS));
      case CENTRES ->
          blurred(profile.oneUnit() ? batched : settings(batched, "init-scale 2, rate 0.15"))
              .with(
                  Setting.ROWS_PER_NEURON,
                  Math.max(
                      profile.oneUnit() ? 4 : TABLE_ROWS_A_CENTRE,
                      (int) cost.statistics().nonZerosPerRow() / 16))
              .with(Setting.EPOCHS, epochs(profile.oneUnit() ? 1.6 * visits : visits, MOST_EPOCHS));
      case EMBEDDING ->
          batched
              .with(Setting.EPOCHS, epochs(visits / 2, MOST_EPOCHS))
              .with(Setting.REFIT, profile.unitRows())
              .with(
                  Setting.NEURONS,
                  PerClass.of(Math.clamp(EMBEDDING_NEURONS / cost.totals().rows().length, 2, 64)));
      case WIDE ->
          settings
              .with(Setting.EPOCHS, epochs(9e4, 15))
              .with(Setting.REFIT, profile.onlyText())
              .with(
                  Setting.RATE,
                  Maths.round(0.5 + StrictMath.log(cost.totals().rows().length), 2).doubleValue());
      case WORDS -> settings.with(Setting.EPOCHS, epochs(9e4, 15));
    };
  }

  /** The rows of a step, in a run over so many. */
  static int batch(long rows) {
    return rows < 1500 ? 32 : rows < 5000 ? 64 : rows < 20_000 ? 128 : rows < 500_000 ? 256 : 512;
  }

  /**
   * A candidate's settings under an optimizer that is not its own. A step costs a ramped layer the
   * same however few its rows, so that keeps its batch; and SGD's small gradients would lose
   * against the decay of its weights and gains.
   */
  static Settings under(Optimizer optimizer, Settings own, Settings given) {
    boolean ramped = Architecture.of(given.over(own.with(Setting.GAIN_RATE, 0))).ramped();
    return settings(
        own.with(Setting.OPTIMIZER, optimizer),
        switch (optimizer) {
          case SGD ->
              ramped ? "rate 3, weight-decay 0, gain-rate 0" : "batch 16, rate 0.1, gain-rate 0";
          case ADAM -> ramped ? "rate 0.1" : "batch 128, rate 0.1";
          case MUON -> "batch " + Math.max(256, own.get(Setting.BATCH)) + ", rate 0.1";
          case PA -> "batch 1, rate 0.1, weight-decay 0";
        });
  }

  private Settings byMuon(Settings settings, double visits) {
    return settings(settings, "optimizer muon, rate 0.16, weight-decay 0.12")
        .with(Setting.BATCH, 4 * batch(rows))
        .with(Setting.EPOCHS, epochs(visits, MOST_EPOCHS));
  }

  private int epochs(double visits, int most) {
    return (int) Math.max(1, Math.round(effort * Math.clamp(visits / rows, 3, most)));
  }

  /** The candidates differ in fineness, since some tables want more bins and some fewer. */
  private int bins(int fineness) {
    int wanted = fineness * Math.clamp(Math.round(Math.sqrt((double) rows) / 6), 4, MOST_BINS);
    return Math.min(wanted, Math.max(2, ALL_BINS / Math.max(1, cost.numbers())));
  }

  /** On sparse data, dropout does noise's work and saves time. */
  private Settings blurred(Settings settings) {
    double entries = cost.statistics().nonZerosPerRow();
    Settings scaled = settings.with(Setting.SCALE, profile.oneUnit() ? Scale.SHARED : Scale.ROBUST);
    return cost.statistics().isSparse()
        ? scaled.with(Setting.DROPOUT, entries >= 50 ? 0.25 : 0)
        : scaled.with(Setting.NOISE, profile.oneUnit() ? 0.5 : 0.1);
  }
}
