package org.polytron.internal.recipe;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.autoassociator.AamseLearner;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.Fit;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.lvq.LvqLearner;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.StoredRows;
import org.polytron.internal.setting.Candidate;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.step.Step;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Recipe;
import org.polytron.train.TrainingListener;

/**
 * What a caller has asked for. What cannot be honoured is refused here, whichever way it came.
 *
 * @param given the settings that the caller chose; a recipe fills in the others
 * @param from the model to go on from
 */
public record Job(
    Method method,
    Settings given,
    int threads,
    TrainingListener listener,
    @Nullable Dataset validation,
    @Nullable Model from) {
  /** Checks that the parts go with each other. */
  public Job {
    Team.checkSize(threads);
    if (from != null) {
      Method its = from.rule().method();
      if (!method.hasProbabilities()
          || !its.hasProbabilities()
          || (method == Method.CE && its != method)) {
        throw new InvalidSettingException(
            "the method "
                + Setting.spell(method)
                + " cannot go on from a model whose method is "
                + Setting.spell(its));
      }
      Continuation.check(from, given);
    }
    if (method == Method.CE) {
      if (given.has(Setting.NEURONS) && !given.is(Setting.NEURONS, PerClass.of(1))) {
        throw new InvalidSettingException(
            "neurons: the method ce has one neuron a class; leave that out, or use the method cce");
      }
      given = given.with(Setting.NEURONS, PerClass.of(1));
    }
  }

  public Job(Method method, Settings given, int threads, TrainingListener listener) {
    this(method, given, threads, listener, null, null);
  }

  /** The learner that goes on from a member's state. */
  public static Learner learner(Model outline, MemberState state, int threads) {
    return switch (outline.rule().method()) {
      case AAMSE -> new AamseLearner(outline, state, threads);
      case LVQ -> new LvqLearner(outline, state);
      default -> Step.of(outline, state, threads);
    };
  }

  public Classifier fit(Dataset data) {
    RunData own = split(data, given.over(Settings.paper(method)));
    Model grown = from == null ? null : Growth.of(from, own.training());
    RunData rows = grown == null ? own : aligned(own, grown);
    return Fit.toEnd(
        prepare(rows, own.training(), rows.training().rows(), grown),
        Job::learner,
        rows,
        listener,
        threads);
  }

  /** Finishes a run with the same result as if it had never stopped. */
  public Classifier resume(RunState state, Dataset data) {
    Method its = state.outline().rule().method();
    if (its != method && !(its.hasProbabilities() && method.hasProbabilities())) {
      throw new InvalidSettingException(
          "the method " + Setting.spell(method) + " cannot resume a run of " + Setting.spell(its));
    }
    Settings settings = state.plan().over(state.members().get(0).design().settings());
    Map<String, String> changed = given.unlike(settings).flags();
    if (!changed.isEmpty()) {
      throw new InvalidSettingException(
          "a run is resumed with its own settings, and these differ: " + changed);
    }
    RunData rows = split(data, settings);
    ColumnStatistics statistics = new ColumnStatistics(rows.training(), threads);
    if (statistics.fingerprint() != state.fingerprint() && !scalesAlike(state, statistics)) {
      throw new InvalidDataException("the data is not the data that this run began with");
    }
    RunState checked =
        new RunState(
            state.outline(),
            state.plan(),
            state.members(),
            statistics.fingerprint(),
            state.history());
    return Fit.toEnd(checked, Job::learner, aligned(rows, state.outline()), listener, threads);
  }

  /**
   * Format version 1 left its hash open, so there data also passes that scales alike to the bit.
   */
  private static boolean scalesAlike(RunState state, ColumnStatistics statistics) {
    MemberState member = state.members().get(0);
    return member.arrays().has(RunState.VERSION_ONE)
        && state
            .outline()
            .encoding(member.design())
            .scaling()
            .equals(ScalingFitter.fit(member.design().settings().get(Setting.SCALE), statistics));
  }

  /** The start of a run over {@code rows} rows, from a sample of them that names every class. */
  public RunState prepare(Dataset sample, long rows) {
    return prepare(new RunData(sample, null, threads), sample, rows, from);
  }

  /** The data's hash is taken of the rows as they were given, with their own classes. */
  private RunState prepare(RunData data, Dataset asGiven, long rows, @Nullable Model grown) {
    ClassTotals totals = ClassTotals.ofLearnable(data.training(), threads);
    ColumnStatistics statistics = new ColumnStatistics(asGiven, threads);
    Start start;
    if (from != null && grown != null) {
      start = Continuation.start(from, grown, given, data, totals);
    } else {
      start =
          switch (method) {
            case CCE, CE ->
                new CceStart(data, totals, rows)
                    .fresh(
                        Lineup.of(given, Cost.of(statistics, totals, rows), data).candidates(),
                        (settings, seen) -> CceStart.encoding(settings, statistics, seen, rows),
                        threads);
            case AAMSE -> AamseRecipe.start(given, statistics, totals);
            case DIVA -> DivaRecipe.start(given, statistics, totals);
            case LVQ -> LvqRecipe.start(given, statistics, totals);
          };
    }
    return PositiveClass.settle(
        state(start, data.training().labels(), rows, statistics.fingerprint()), given, totals);
  }

  RunState state(Start start, List<String> labels, long rows, long fingerprint) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("rows", rows == RunState.ENDLESS ? "online" : Long.toString(rows));
    if (rows != RunState.ENDLESS) {
      facts.put("data-hash", Long.toHexString(fingerprint));
    }
    if (from != null) {
      facts.put("from-weights", from.weightsHash());
    }
    boolean oneEach =
        start.members().stream()
            .allMatch(member -> member.design().layout().neurons() == labels.size());
    Rule rule =
        method.hasProbabilities() ? new Rule(oneEach ? Method.CE : Method.CCE) : start.rule();
    return new RunState(
        new Model(labels, start.encoder(), List.of(), rule, facts),
        plan(start),
        start.members(),
        fingerprint,
        List.of());
  }

  /** The settings that repeat a run: the given ones, and what the recipe made of the data. */
  private Settings plan(Start start) {
    Settings first = start.members().get(0).design().settings();
    if (from != null
        || (given.is(Setting.RECIPE, Recipe.PAPER) && !given.has(Setting.CANDIDATES))) {
      return given;
    } else if (!method.hasProbabilities()) {
      return given.over(
          first.unlike(Settings.paper(method)).only(setting -> !setting.equals(Setting.RECIPE)));
    }
    List<Candidate> names =
        start.members().stream()
            .flatMap(member -> member.design().settings().get(Setting.CANDIDATES).stream())
            .distinct()
            .toList();
    return given.with(Setting.CANDIDATES, names).with(Setting.MEMBERS, first.get(Setting.MEMBERS));
  }

  private RunData split(Dataset data, Settings settings) {
    RunData rows = RunData.split(data, validation, settings, threads);
    Dataset held = rows.validation();
    if (held != null) {
      if (held.rows() == 0 || !held.isLabelled()) {
        throw new InvalidDataException("validation needs rows, and a label in each");
      }
      data.schema().checkAccepts(held.schema());
    }
    return method.hasProbabilities() ? new RunData(weighted(rows.training()), held, threads) : rows;
  }

  /** The same rows with a model's classes. */
  private RunData aligned(RunData rows, Model model) {
    model.encoder().schema().checkAccepts(rows.training().schema());
    return new RunData(
        ClassTotals.align(rows.training(), model.labels()), rows.validation(), threads);
  }

  /** Leaves out rows of weight 0, which must shape neither the scaling nor the settings. */
  private static Dataset weighted(Dataset data) {
    LongPredicate counts = row -> data.weightOf(row) > 0;
    long kept =
        StoredRows.of(data).hasWeights()
            ? LongStream.range(0, data.rows()).filter(counts).count()
            : data.rows();
    return kept == data.rows() || kept == 0
        ? data
        : data.select(LongStream.range(0, data.rows()).filter(counts).toArray());
  }
}
