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
import org.polytron.internal.cce.LayerLearner;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.Fit;
import org.polytron.internal.fit.Holdout;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.lvq.LvqLearner;
import org.polytron.internal.net.Model;
import org.polytron.internal.net.Rule;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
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

  /** The learners of a method. */
  public static Learner.Factory learners(Method method) {
    return switch (method) {
      case CCE, CE -> LayerLearner::new;
      case AAMSE -> AamseLearner::new;
      case LVQ -> LvqLearner::new;
    };
  }

  public Classifier fit(Dataset data) {
    Holdout holdout = split(data, given.over(Settings.paper(method)));
    RunState start = prepare(holdout.training(), holdout.training().rows());
    return new Fit(start, learners(method), holdout, listener, threads).toEnd();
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
    Holdout holdout = split(data, settings);
    ColumnStatistics statistics = new ColumnStatistics(holdout.training());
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
    return new Fit(checked, learners(method), holdout, listener, threads).toEnd();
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
    ClassTotals totals = ClassTotals.ofLearnable(sample);
    ColumnStatistics statistics = new ColumnStatistics(sample);
    if (from != null) {
      Dataset aligned = ClassTotals.align(sample, from.labels());
      Start start =
          Continuation.start(
              from,
              aligned,
              ClassTotals.of(aligned),
              rows,
              own -> Continuation.inherited(own, given));
      return state(start, from.labels(), rows, statistics.fingerprint());
    }
    Start start =
        switch (method) {
          case CCE, CE ->
              new DefaultRecipe(given, statistics, totals, rows).start(listener, threads);
          case AAMSE -> AamseRecipe.start(given, statistics, totals);
          case LVQ -> LvqRecipe.start(given, statistics, totals);
        };
    return state(start, sample.labels(), rows, statistics.fingerprint());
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
    Settings complete = start.members().get(0).design().settings();
    Settings plan =
        given.over(complete.unlike(Settings.paper(method))).with(Setting.RECIPE, Recipe.PAPER);
    return new RunState(
        new Model(labels, start.encoder(), List.of(), rule, facts),
        plan,
        start.members(),
        fingerprint,
        List.of());
  }

  private Holdout split(Dataset data, Settings settings) {
    Holdout holdout = Holdout.of(data, validation, settings);
    return method.hasProbabilities()
        ? new Holdout(weighted(holdout.training()), holdout.validation())
        : holdout;
  }

  /** Leaves out rows of weight 0, which must shape neither the scaling nor the settings. */
  private static Dataset weighted(Dataset data) {
    LongPredicate counts = row -> data.weightOf(row) > 0;
    long kept = LongStream.range(0, data.rows()).filter(counts).count();
    return kept == data.rows() || kept == 0
        ? data
        : data.select(LongStream.range(0, data.rows()).filter(counts).toArray());
  }
}
