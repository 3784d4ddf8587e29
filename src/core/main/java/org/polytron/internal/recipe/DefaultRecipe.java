package org.polytron.internal.recipe;

import static org.polytron.internal.setting.Setting.BATCH;
import static org.polytron.internal.setting.Setting.BIAS_RATE;
import static org.polytron.internal.setting.Setting.DROPOUT;
import static org.polytron.internal.setting.Setting.EPOCHS;
import static org.polytron.internal.setting.Setting.INIT;
import static org.polytron.internal.setting.Setting.INIT_SCALE;
import static org.polytron.internal.setting.Setting.METRIC;
import static org.polytron.internal.setting.Setting.NEURONS;
import static org.polytron.internal.setting.Setting.NOISE;
import static org.polytron.internal.setting.Setting.OPTIMIZER;
import static org.polytron.internal.setting.Setting.RATE;
import static org.polytron.internal.setting.Setting.ROWS_PER_NEURON;
import static org.polytron.internal.setting.Setting.SCALE;
import static org.polytron.internal.setting.Setting.WEIGHT_DECAY;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.polytron.data.Scale;
import org.polytron.internal.cce.Basis;
import org.polytron.internal.cce.Cost;
import org.polytron.internal.cce.LayerStart;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.math.Maths;
import org.polytron.internal.net.Rule;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.model.Method;
import org.polytron.train.Init;
import org.polytron.train.Metric;
import org.polytron.train.Optimizer;
import org.polytron.train.Recipe;
import org.polytron.train.Schedule;
import org.polytron.train.TrainingListener;

/**
 * Chooses the settings that the caller left open. It starts from the data's {@link Profile} and
 * size, and a {@link Race} then decides, in order of what matters most: one neuron a class or
 * several, the scaling and the metric, the number of neurons, and the strength of the noise.
 */
final class DefaultRecipe {
  /** The race's budget: about half a second of one core. */
  private static final double RACE_COST = 2e9;

  /** The neurons stop growing where a row would cost more than this. */
  private static final double DEAREST_ROW = 9000;

  /** A trial that visits fewer rows than this, and not the data several times, shows nothing. */
  private static final double FEWEST_VISITS = 15_000;

  private static final int FEWEST_ROWS = 10;
  private static final int SMALL = 1000;
  private static final int FEW = 5;
  private static final int SOME = 16;
  private static final int MANY = 64;

  private final Settings given;
  private final ColumnStatistics statistics;
  private final Profile profile;
  private final Cost cost;
  private final long rows;
  private final Map<Scale, Scaling> scalings = new EnumMap<>(Scale.class);

  /** A recipe for a run over {@code rows} rows that are like those of the statistics. */
  DefaultRecipe(Settings given, ColumnStatistics statistics, ClassTotals totals, long rows) {
    this.given = given;
    this.statistics = statistics;
    this.profile = Profile.of(statistics);
    this.cost = Cost.of(statistics, totals);
    this.rows = rows;
  }

  Scaling scaling(Scale scale) {
    return scalings.computeIfAbsent(scale, unused -> ScalingFitter.fit(scale, statistics));
  }

  Start start(TrainingListener listener, int threads) {
    Settings settings =
        given.is(Setting.RECIPE, Recipe.PAPER)
            ? given.over(Settings.paper(Method.CCE))
            : choose(listener, threads);
    ScaledData source = new ScaledData(statistics.data(), scaling(settings.get(SCALE)));
    Matrix basis = Basis.of(source.data(), source.scaling(), settings);
    return new Start(
        source,
        new Rule(Method.CCE),
        new LayerStart(source, basis, cost.totals(), rows).fresh(settings));
  }

  private Settings choose(TrainingListener listener, int threads) {
    Settings first = profile == Profile.WORDS ? forWords() : withNeurons(base(), FEW);

    Settings unraced =
        profile == Profile.WORDS ? first : withNeurons(first, Math.min(SOME, mostNeurons()));
    if (statistics.data().rows() < FEWEST_ROWS || (given.has(NEURONS) && given.has(EPOCHS))) {
      return withEpochs(unraced);
    }
    try (Race race =
        new Race(statistics, cost, raceSize(first), first.get(Setting.SEED), listener, threads)) {
      if (!race.canAfford(first, 2)) {
        return withEpochs(unraced);
      }
      Settings winner = profile == Profile.WORDS ? raceWords(race, first) : race(race, first);
      return finish(race, winner);
    }
  }

  /** What all candidates share. */
  private Settings base() {
    boolean adam = !given.has(OPTIMIZER) || given.is(OPTIMIZER, Optimizer.ADAM);
    int batch =
        rows < SMALL ? 32 : rows < 4000 ? 64 : rows < 30_000 ? 128 : rows < 500_000 ? 256 : 512;
    boolean redundant = cost.sparse() && profile == Profile.SIGNAL && cost.entries() >= 50;
    return settle(
        Settings.paper(Method.CCE)
            .with(Setting.RECIPE, Recipe.DEFAULT)
            .with(SCALE, profile.scale())
            .with(ROWS_PER_NEURON, given.has(NEURONS) ? 0 : Math.max(4, (int) cost.entries() / 16))
            .with(INIT, Init.KMEANS)
            .with(OPTIMIZER, Optimizer.ADAM)
            .with(BATCH, adam ? batch : given.is(OPTIMIZER, Optimizer.PA) ? 1 : 16)
            .with(
                Setting.SCHEDULE,
                given.has(Setting.RATE_DECAY) ? Schedule.GEOMETRIC : Schedule.LINEAR)
            .with(DROPOUT, redundant ? 0.35 : 0));
  }

  /** Many neurons want a sharp start, a high rate and little decay; few rows a class want noise. */
  private Settings withNeurons(Settings settings, int wanted) {
    int neurons = given.has(NEURONS) ? (int) given.get(NEURONS).most() : wanted;
    boolean signal = profile == Profile.SIGNAL;
    boolean smallClasses = (double) rows / statistics.data().labels().size() < 2 * cost.entries();
    double noise = smallClasses || (signal && neurons > 1) ? 0.5 : neurons > 1 ? 0.25 : 0;
    return settle(
        settings
            .with(NEURONS, PerClass.of(neurons))
            .with(
                INIT_SCALE,
                given.is(INIT, Init.UNIFORM)
                    ? 0.01
                    : neurons == 1 ? 2 : neurons < SOME ? 8 : neurons < 2 * SOME ? 16 : 30)
            .with(RATE, signal || neurons < SOME ? 0.1 : 0.2)
            .with(
                WEIGHT_DECAY,
                neurons == 1 && isWide() ? 0.2 : neurons < 2 * SOME || signal ? 0.003 : 0.001)
            .with(NOISE, cost.sparse() ? 0 : noise)
            .with(Setting.SKIP, neurons == 1 ? 0 : 0.01));
  }

  /**
   * On words, Adam's long steps on rare features overfit, and plain SGD is cheaper too. SGD's rate
   * suits only rows of length 1, though.
   */
  private Settings forWords() {
    boolean unitRows = scaling(base().get(SCALE)).unitRows();
    boolean adam = given.has(OPTIMIZER) ? given.is(OPTIMIZER, Optimizer.ADAM) : !unitRows;
    return settle(
        base()
            .with(NEURONS, PerClass.of(1))
            .with(INIT, Init.UNIFORM)
            .with(INIT_SCALE, given.has(NEURONS) ? 0.01 : 0)
            .with(OPTIMIZER, adam ? Optimizer.ADAM : Optimizer.SGD)
            .with(BATCH, adam ? 128 : 1)
            .with(RATE, adam ? 0.1 : 4)
            .with(BIAS_RATE, 0.002)
            .with(DROPOUT, 0.1)
            .with(Setting.SKIP, 0.002));
  }

  private Settings race(Race race, Settings first) {
    List<Settings> lines = new ArrayList<>();
    List<Settings> layers = new ArrayList<>();
    for (Settings scaled : scaleChoices(first)) {
      lines.add(withNeurons(scaled, 1));
      layers.add(scaled);
      layers.add(withMetric(scaled, Metric.LEARNED));
    }
    if (first.is(SCALE, Scale.ROBUST) && Profile.mayShareUnit(statistics)) {
      layers.add(settle(first.with(SCALE, Scale.SHARED)));
    }
    race.enter(concat(layers, lines));
    Settings line = race.best(lines.get(0), 0, lines);
    Settings layer = race.best(first, 0.5, layers);
    if (!isHurried(race) && race.best(line, 6, List.of(layer)).equals(line)) {
      line = refineLine(race, line);
    }
    if (race.best(layer, 2, List.of(line)).equals(line) || layer.equals(line)) {
      return line;
    }
    if (isHurried(race)) {
      return race.best(line, 3, List.of(layer));
    }
    Settings refined = refineLayer(race, layer);
    return race.hasTried(refined) ? race.best(line, doubt(), List.of(refined)) : refined;
  }

  private Settings refineLine(Race race, Settings line) {
    return race.best(
        line,
        doubt(),
        List.of(
            settle(line.with(WEIGHT_DECAY, 0.0003).with(RATE, 0.3).with(NOISE, 0)),
            settle(line.with(WEIGHT_DECAY, 0.03)),
            withMetric(line, Metric.WHITENED),
            withNoise(line, 0.4),
            settle(withNoise(line, 0.7).with(WEIGHT_DECAY, 0.3))));
  }

  /** Many neurons make dear trials, so the metric and the noise are chosen with at most some. */
  private Settings refineLayer(Race race, Settings layer) {
    if (layer.is(NEURONS, PerClass.of(1))) {
      return refineLine(race, layer);
    }
    Settings some = withNeurons(layer, Math.min(SOME, mostNeurons()));
    Settings smooth = smooth(layer);
    race.enter(List.of(smooth, some, withNeurons(layer, 2)));
    Settings few = race.best(layer, 0, List.of(withNeurons(layer, 2)));
    Settings sized = race.best(few, 1, List.of(some));
    // On few rows a trial is cheap and tells little, so a second kind of smoothness is tried too.
    List<Settings> smooths = rows < SMALL ? List.of(smooth, rounded(smooth)) : List.of(smooth);
    if (!race.best(sized, rows < SMALL ? 0.5 : 1.5, smooths).equals(sized)) {
      return refineSmooth(race, smooth);
    }
    Settings best = refineNoise(race, refineMetric(race, sized));
    if (!sized.equals(some)) {
      return best;
    }
    Settings many = withNeurons(best, mostNeurons());
    double decay = many.get(WEIGHT_DECAY) * (best.get(WEIGHT_DECAY) / some.get(WEIGHT_DECAY));
    many =
        settle(
            many.with(NOISE, best.get(NOISE))
                .with(WEIGHT_DECAY, decay)
                .with(Setting.TEMPERATURE, race.temperature(best)));
    if (rows >= 8000 && many.get(BATCH) < 256) {
      // A step on so many weights has a fixed cost that a larger batch halves.
      many = settle(many.with(BATCH, 256).with(RATE, profile == Profile.SIGNAL ? 0.15 : 0.3));
    }
    // More neurons have just helped, so more again are taken unless a trial shows that they harm.
    return race.best(many, 1.5, List.of(best));
  }

  private Settings refineMetric(Race race, Settings layer) {
    boolean plain = layer.is(METRIC, Metric.NONE);
    Settings stretched = withMetric(layer, plain ? Metric.LEARNED : Metric.FOCUSED);
    Settings whitened = withMetric(layer, Metric.WHITENED);
    race.enter(List.of(stretched, whitened));
    // Whitening leans on no direction, and holds up best on rows in a new style, so it wins ties.
    return race.best(
        race.best(layer, plain ? -0.5 : 0, List.of(whitened)), 0.5, List.of(stretched));
  }

  private Settings refineNoise(Race race, Settings layer) {
    double noise = layer.get(NOISE);
    double decay = layer.get(WEIGHT_DECAY);
    Settings noisier = withNoise(layer, noise == 0 ? 0.4 : 2 * noise);
    Settings calmer = settle(withNoise(layer, noise / 5).with(WEIGHT_DECAY, decay / 4));
    Settings decayed = settle(layer.with(WEIGHT_DECAY, 5 * decay));
    race.enter(List.of(noisier, calmer, decayed));
    // On signals, noise also guards against rows in a new style, so there it wins ties.
    double margin = profile == Profile.SIGNAL && !cost.sparse() ? -0.5 : 0.5;
    return race.best(race.best(layer, margin, List.of(noisier)), 1.5, List.of(calmer, decayed));
  }

  /** Neurons with small weights blend, and a high contrast still lets the model be sure. */
  private Settings smooth(Settings layer) {

    return settle(
        withNeurons(layer, Math.min(2 * SOME, mostNeurons()))
            .with(METRIC, Metric.NONE)
            .with(Setting.CONTRAST, 128)
            .with(INIT_SCALE, 1)
            .with(RATE, 0.025)
            .with(WEIGHT_DECAY, 0.03)
            .with(NOISE, cost.sparse() ? 0 : 0.1));
  }

  /**
   * Between smooth and plain: the neurons start nearer their centres, and noise rounds the edges.
   */
  private Settings rounded(Settings smooth) {
    return settle(
        withNoise(smooth, 0.3)
            .with(Setting.CONTRAST, 32)
            .with(INIT_SCALE, 4)
            .with(RATE, 0.04)
            .with(WEIGHT_DECAY, 0.01));
  }

  private Settings refineSmooth(Race race, Settings smooth) {
    return race.best(
        smooth,
        0.5,
        List.of(
            rounded(smooth),
            settle(smooth.with(WEIGHT_DECAY, 0.1)),
            settle(smooth.with(NEURONS, PerClass.of(mostNeurons())).with(NOISE, 0))));
  }

  /** Noisy labels want a far lower rate than clean ones. */
  private Settings raceWords(Race race, Settings first) {
    Settings best = first;
    for (int tries = 0; tries < 3; tries++) {
      Settings slower = settle(best.with(RATE, best.get(RATE) / 8));
      if (race.best(best, 3, List.of(slower)).equals(best)) {
        break;
      }
      best = slower;
    }
    return best;
  }

  /** Carries the winner over from the trials to the longer run, on more rows. */
  private Settings finish(Race race, Settings winner) {
    double temperature = race.temperature(winner);
    Settings chosen = winner;
    int neurons = (int) winner.get(NEURONS).most();
    boolean grows = profile != Profile.WORDS && neurons > 1 && winner.get(Setting.CONTRAST) == 1;
    if (grows && (isHurried(race) || rows > 8 * race.rows())) {
      Settings larger =
          withNeurons(
              winner, isHurried(race) ? mostNeurons() : Math.min(4 * neurons, mostNeurons()));
      chosen = isHurried(race) ? larger : settle(larger.with(NOISE, winner.get(NOISE) / 2));
      if (isHurried(race) && profile == Profile.SIGNAL) {
        chosen = blended(chosen);
      }
      temperature = chosen.equals(winner) ? temperature : 1;
    }
    return withEpochs(settle(chosen.with(Setting.TEMPERATURE, temperature)));
  }

  /** Signals vary smoothly, so where that cannot be raced their neurons are let blend a little. */
  private Settings blended(Settings settings) {
    return settle(
        settings
            .with(Setting.CONTRAST, 4)
            .with(INIT_SCALE, 8)
            .with(RATE, 0.04)
            .with(WEIGHT_DECAY, 0.008));
  }

  /** With more values in a row than there are rows, a heavily decayed line is hard to beat. */
  private boolean isWide() {
    return rows < cost.entries();
  }

  /** The standard errors by which a richer model must lead a line. */
  private double doubt() {
    return isWide() ? 2.5 : 1;
  }

  /** Whether trials are too short for many neurons to show what they can do. */
  private boolean isHurried(Race race) {
    return race.epochs() <= 4 && race.rows() < 20_000;
  }

  private Race.Size raceSize(Settings first) {
    Settings full = withEpochs(first);
    long sample = statistics.data().rows();
    double budget = given.has(EPOCHS) ? Math.min(RACE_COST, 3 * cost.ofRun(full, rows)) : RACE_COST;
    int trials = profile == Profile.WORDS ? 2 : 30;
    double affordable = budget / trials / Race.folds(sample) / cost.ofRow(first);
    double fewest =
        Math.min(3.0 * sample, Math.max(FEWEST_VISITS, 50.0 * statistics.data().labels().size()));
    int epochs = Maths.ceilDiv(full.get(EPOCHS), 2);
    int mostEpochs = given.has(EPOCHS) ? epochs : Maths.clamp(epochs, 15, 60);
    return new Race.Size(
        budget,
        Math.max(fewest, Math.min(affordable, 2.5e5)),
        Math.min(3, mostEpochs),
        profile == Profile.WORDS ? epochs : mostEpochs);
  }

  private Settings withEpochs(Settings settings) {
    double visits = profile == Profile.WORDS ? 9e4 : 6e5 * Math.sqrt(Math.sqrt(rows / 15_000.0));
    double epochs = Math.min(visits, 1.2e10 / cost.ofRow(settings)) / rows;
    return settle(
        settings.with(
            EPOCHS, Maths.clamp(Math.round(epochs), 3, profile == Profile.WORDS ? 15 : 200)));
  }

  private int mostNeurons() {
    for (int neurons = MANY; neurons > FEW; neurons -= 8) {
      if (cost.ofRow(withNeurons(base(), neurons)) <= DEAREST_ROW) {
        return neurons;
      }
    }
    return FEW;
  }

  /** Compressing heavy tails helps most data, but bends a boundary that was straight. */
  private List<Settings> scaleChoices(Settings first) {
    boolean compresses = first.is(SCALE, Scale.ROBUST) && scaling(Scale.ROBUST).gains().length > 0;
    return compresses ? List.of(first, settle(first.with(SCALE, Scale.STANDARD))) : List.of(first);
  }

  private Settings withMetric(Settings settings, Metric metric) {
    boolean suits =
        !cost.sparse()
            && cost.features() <= 200
            && cost.features() > 1
            && rows >= 5L * cost.features();
    return suits ? settle(settings.with(METRIC, metric)) : settings;
  }

  /** On sparse data, dropout does noise's work and saves time. */
  private Settings withNoise(Settings settings, double noise) {
    return settle(
        cost.sparse()
            ? settings.with(DROPOUT, Math.min(0.6, noise / 2))
            : settings.with(NOISE, noise));
  }

  /** What the caller gave always wins. */
  private Settings settle(Settings candidate) {
    return given.over(candidate);
  }

  private static List<Settings> concat(List<Settings> first, List<Settings> second) {
    List<Settings> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
