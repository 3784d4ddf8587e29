package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.encode.Background;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.EarlyStopping;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.step.Architecture;
import org.polytron.internal.step.StartingArrays;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.train.Activation;
import org.polytron.train.Init;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Optimizer;

/** Makes the members of a CCE run, and the encodings that they read. */
final class CceStart {
  private final RunData data;
  private final ClassTotals totals;
  private final long rows;

  /** For a run over {@code rows} rows that are like the data's. */
  CceStart(RunData data, ClassTotals totals, long rows) {
    this.data = data;
    this.totals = totals;
    this.rows = rows;
  }

  /** Fresh members for each candidate. Those with the same scaling and bins share an encoding. */
  Start fresh(
      List<Settings> candidates, BiFunction<Settings, Dataset, Encoding> encoder, int threads) {
    Map<List<Object>, Integer> places = new HashMap<>();
    List<Encoding> encodings = new ArrayList<>();
    List<Design> designs = new ArrayList<>();
    for (Settings settings : candidates) {
      check(settings);
      List<Object> key = List.of(settings.get(Setting.SCALE), settings.get(Setting.BINS));
      if (places.putIfAbsent(key, encodings.size()) == null) {
        encodings.add(encoder.apply(settings, data.training()));
      }
      NeuronLayout layout = totals.layout(settings, data.training().labels(), rows);
      int members = settings.get(Setting.MEMBERS);
      for (int number = 0; number < members + (settings.get(Setting.REFIT) ? 1 : 0); number++) {
        Settings own = number < members ? settings : settings.with(Setting.PATIENCE, 0);
        Design design =
            new Design(
                own,
                Objects.requireNonNull(places.get(key)),
                layout,
                number,
                1f / (number < members ? members : 1) / candidates.size());
        if (number < members
            && settings.get(Setting.FOLDS) > 0
            && List.of(Scale.WORDS, Scale.WIDE).contains(settings.get(Setting.SCALE))) {
          // This scaling learns from the labels, so it must not see those of the member's fold.

          design = design.with(encodings.size(), design.share());
          encodings.add(encoder.apply(settings, data.training(design)));
        }
        designs.add(design);
      }
    }
    MemberState[] members = new MemberState[designs.size()];
    // Each candidate's first member comes first, so that their rows are encoded side by side.
    List<Integer> order =
        IntStream.range(0, members.length)
            .boxed()
            .sorted(Comparator.comparingInt(i -> designs.get(i).number()))
            .toList();
    try (Team team = new Team(threads)) {
      team.run(
          members.length,
          (task, thread) -> {
            Design design = designs.get(order.get(task));
            members[order.get(task)] = fresh(design, encodings.get(design.encoding()));
          });
    }
    return new Start(
        new Encoder(data.training().schema(), encodings), new Rule(Method.CCE), List.of(members));
  }

  private MemberState fresh(Design design, Encoding encoding) {
    EncodedData source = data.training(encoding, design);
    return state(design, source, new StartingArrays(source, design).fresh());
  }

  /**
   * Each of a model's members at its weights, with the settings that {@code choose} makes of its
   * own.
   */
  Start from(Model model, UnaryOperator<Settings> choose) {
    List<MemberState> members = new ArrayList<>();
    for (Member member : model.members()) {
      Settings own = member.design().settings();
      Design design =
          member.design().with(own.only(Setting::isFixedByModel).over(choose.apply(own)));
      if (design.number() >= own.get(Setting.MEMBERS)) {
        design = design.with(design.settings().with(Setting.PATIENCE, 0));
      }
      check(design.settings());
      EncodedData source = data.training(model.encoding(design), design);
      NamedArrays arrays = new StartingArrays(source, design).at(member.layers());
      if (design.settings().get(Setting.FOLDS) > 0 && design.settings().get(Setting.PATIENCE) > 0) {
        // The member stays as it is unless an epoch does better on its fold.
        arrays.putSeries(EarlyStopping.BEST, member.layers());
      }
      members.add(state(design, source, arrays));
    }
    return new Start(model.encoder(), model.rule(), members);
  }

  private MemberState state(Design design, EncodedData source, NamedArrays arrays) {
    arrays.put(ClassTotals.WEIGHTS, totals.classWeights(design.settings(), source.data().labels()));
    return MemberState.first(
        design, rows - (data.training().rows() - source.data().rows()), arrays);
  }

  /**
   * The encoding that some settings ask for, which learns only from the labels of the rows seen.
   */
  static Encoding encoding(
      Settings settings, ColumnStatistics statistics, Dataset seen, long rows) {
    Encoding encoding =
        Encoding.fit(
            statistics,
            ScalingFitter.fit(settings.get(Setting.SCALE), statistics, seen),
            settings.get(Setting.BINS));
    return encoding.with(Background.of(new EncodedData(statistics.data(), encoding), rows));
  }

  /** Refuses settings that do not go with each other. */
  static void check(Settings settings) {
    String conflict = conflict(settings);
    if (conflict != null) {
      throw new InvalidSettingException(conflict);
    }
  }

  /** Why some settings do not go with each other; null if they do. */
  static @Nullable String conflict(Settings settings) {
    boolean passive = settings.is(Setting.OPTIMIZER, Optimizer.PA);
    if (passive && settings.get(Setting.BATCH) > 1) {
      return "batch: expected 1 for the optimizer pa, found " + settings.get(Setting.BATCH);
    } else if ((passive || settings.is(Setting.INIT, Init.KMEANS))
        && Architecture.of(settings).ramped()) {
      return (passive ? "the optimizer pa" : "init kmeans")
          + " is only for one layer, without bins, hidden layers, a gain rate or muon";
    } else if (settings.getOrOff(Setting.BINS) > 0 && settings.is(Setting.SCALE, Scale.NONE)) {
      return "bins: expected a scale other than none, such as quartiles";
    } else if (settings.is(Setting.ACTIVATION, Activation.GATED)
        && settings.get(Setting.HIDDEN).isEmpty()) {
      return "activation: gated is for a hidden layer, and there is none; give its width with hidden";
    }
    return null;
  }
}
