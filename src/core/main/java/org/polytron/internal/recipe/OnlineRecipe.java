package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Scale;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Model;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.setting.PerClass;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.step.Architecture;
import org.polytron.model.Method;
import org.polytron.train.Init;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Recipe;
import org.polytron.train.TrainingListener;

/** The start of online learning, where there is no schedule and nothing to validate on. */
public final class OnlineRecipe {
  private static final Settings DEFAULTS =
      Candidates.settings(
          Settings.paper(Method.CCE),
          "recipe default, scale standard, neurons 16, init kmeans, init-scale 8, optimizer pa, rate 0.2");

  private static final Settings FOR_WORDS =
      Candidates.settings(
          DEFAULTS, "scale tfidf, neurons 1, init uniform, init-scale 0.01, rate 5");

  /** With bins or hidden layers, steps are Adam's. */
  private static final Settings NETWORK =
      Candidates.settings(
          DEFAULTS,
          "scale quartiles, neurons 4, init uniform, init-scale 0.1, optimizer adam, batch 16, rate 0.02, bias-rate 0.25");

  /** A network that has been trained takes small steps, so that a few rows do not undo it. */
  private static final Settings TRAINED_NETWORK = NETWORK.with(Setting.RATE, 0.002);

  private static final int FEWEST_ROWS = 4;

  /** What a stream has no use for. */
  private static final List<Setting<?>> REFUSED =
      List.of(
          Setting.EFFORT,
          Setting.EPOCHS,
          Setting.SCHEDULE,
          Setting.RATE_DECAY,
          Setting.ROWS_PER_NEURON,
          Setting.VALIDATION_SHARE,
          Setting.PATIENCE,
          Setting.CANDIDATES,
          Setting.MEMBERS,
          Setting.FOLDS,
          Setting.REFIT,
          Setting.AVERAGE);

  private final Job job;
  private final Settings given;

  /** Refuses what online learning cannot honour. */
  @SuppressWarnings("ReferenceEquality")
  public OnlineRecipe(Job job) {
    this.job = job;
    this.given = job.given();
    List<String> refused = new ArrayList<>(given.only(REFUSED::contains).flags().keySet());
    if (job.listener() != TrainingListener.NONE) {
      refused.add("listener");
    }
    if (job.validation() != null) {
      refused.add("validation");
    }
    if (!refused.isEmpty()) {
      throw new InvalidSettingException(
          String.join(", ", refused)
              + ": online learning takes each batch once, at one rate, and has no epochs to validate or report");
    }
    if (job.from() != null) {
      throw new InvalidSettingException("startFrom: pass the model to online(model) instead");
    }
    if (given.is(Setting.CLASS_WEIGHTS, PerClass.BALANCED)) {
      throw new InvalidSettingException(
          "class-weights: online learning cannot know the classes' sizes; give the weights");
    }
  }

  /** Makes a fresh start for these classes, from the first rows. */
  public Function<Dataset, RunState> fresh(List<String> labels) {
    List<String> classes = new Labels(labels).names();
    if (classes.size() < Math.max(2, labels.size())) {
      throw new InvalidSettingException(
          "labels: expected two or more, all different, found " + labels);
    }
    return sample ->
        job.state(start(ClassTotals.align(sample, classes)), classes, RunState.ENDLESS, 0);
  }

  /** Makes a start at a model's weights, from the first rows. */
  public Function<Dataset, RunState> from(Model model) {
    Job onward = new Job(job.method(), given, job.threads(), job.listener(), null, model);
    ClassTotals totals = ClassTotals.even(model.labels().size());
    return sample -> {
      model.encoder().schema().checkAccepts(sample.schema());
      RunData rows = new RunData(ClassTotals.align(sample, model.labels()), null, 1);
      Start start =
          new CceStart(rows, totals, RunState.ENDLESS)
              .from(
                  model,
                  own ->
                      complete(
                          Architecture.of(given.over(own)).ramped() ? TRAINED_NETWORK : DEFAULTS));
      return onward.state(start, model.labels(), RunState.ENDLESS, 0);
    };
  }

  private Start start(Dataset sample) {
    if (sample.rows() < FEWEST_ROWS && !given.is(Setting.SCALE, Scale.NONE)) {
      throw new InvalidDataException(
          "the scaling cannot be fixed from "
              + sample.rows()
              + " rows; start with "
              + FEWEST_ROWS
              + " or more, call scaleBy with a sample, or choose the scale none");
    }
    ColumnStatistics statistics = new ColumnStatistics(sample);
    Settings usual = statistics.isSparse() ? DEFAULTS.with(Setting.SCALE, Scale.ROBUST) : DEFAULTS;
    Settings settings =
        complete(
            Architecture.of(given).ramped()
                ? NETWORK
                : Profile.of(statistics).surelyWords() ? FOR_WORDS : usual);
    Scaling scaling =
        keepingAllFeatures(ScalingFitter.fit(settings.get(Setting.SCALE), statistics));
    CceStart start =
        new CceStart(
            new RunData(sample, null, 1),
            ClassTotals.even(sample.labels().size()),
            RunState.ENDLESS);
    return start.fresh(
        List.of(settings),
        (own, seen) -> Encoding.fit(statistics, scaling, own.get(Setting.BINS)),
        1);
  }

  /** A feature that has not varied yet may do so later, so it gets the others' median scale. */
  private static Scaling keepingAllFeatures(Scaling fitted) {
    float[] scales = fitted.scales();
    double[] used =
        IntStream.range(0, scales.length)
            .mapToDouble(j -> scales[j])
            .filter(scale -> scale > 0)
            .sorted()
            .toArray();
    for (int j = 0; j < scales.length; j++) {
      if (scales[j] == 0) {
        scales[j] = used.length == 0 ? 1 : (float) used[used.length / 2];
      }
    }
    return new Scaling(
        fitted.fills(),
        fitted.centres(),
        scales,
        fitted.gains(),
        fitted.unitRows(),
        fitted.sparse());
  }

  private Settings complete(Settings usual) {
    Settings defaults = given.is(Setting.RECIPE, Recipe.PAPER) ? Settings.paper(Method.CCE) : usual;
    if (given.has(Setting.OPTIMIZER)
        && !defaults.is(Setting.OPTIMIZER, given.get(Setting.OPTIMIZER))) {
      defaults = defaults.with(Setting.RATE, 0.1);
    }
    if (given.is(Setting.INIT, Init.UNIFORM) && defaults.is(Setting.INIT, Init.KMEANS)) {
      defaults = defaults.with(Setting.INIT_SCALE, 0.01);
    }
    return given.over(defaults).with(Setting.RATE_DECAY, 1).with(Setting.EPOCHS, 1);
  }
}
