package org.polytron.spark;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.Run;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.math.Maths;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.Optimizer;

/**
 * Chooses the settings, the scaling and the one set of weights that every shard starts from.
 *
 * <p>Shards that train side by side take fewer steps in an epoch than one machine does, with less
 * noise in their mean. So the recipe's epochs and rate are raised; given ones are left as they are.
 */
final class StartingPoint {
  private static final double MAX_EPOCH_FACTOR = 4;
  private static final double MAX_RATE_FACTOR = 2;

  /** However small the shards are, the schedule keeps this many steps if one machine's has. */
  private static final long FEWEST_STEPS = 1000;

  private static final long FEWEST_EPOCHS = 3;

  /** Shards share Muon's large batch, down to so many rows each. */
  private static final int LEAST_SHARED_BATCH = 2048;

  private StartingPoint() {}

  /** The rounds that lead from the start to the model. */
  static Rounds choose(Job job, Shards shards) {
    List<Census> censuses = shards.censuses();
    Census total = shards.total();
    Dataset sample = StratifiedSample.draw(shards, censuses, total);

    Settings given =
        job.given()
            .over(Settings.NONE.with(Setting.MEMBERS, 1))
            .with(Setting.FOLDS, 0)
            .with(Setting.REFIT, false)
            .with(Setting.AVERAGE, 0);
    RunState single =
        new Job(job.method(), given, job.threads(), job.listener()).prepare(sample, total.rows);
    // A sample cannot tell how long a lone candidate should train on far more rows.
    Rehearsal rehearsal =
        single.members().size() == 1 && total.rows > 4 * sample.rows()
            ? Rehearsal.none()
            : Rehearsal.of(job, sample);
    List<Member> chosen = rehearsal.members();
    if (!chosen.isEmpty()) {
      String names =
          chosen.stream()
              .map(member -> member.design().candidate())
              .distinct()
              .collect(Collectors.joining(","));
      single =
          new Job(
                  job.method(),
                  given.parse(Setting.CANDIDATES, names),
                  job.threads(),
                  job.listener())
              .prepare(sample, total.rows);
    }
    int width = (int) censuses.stream().filter(census -> census.rows > 0).count();
    long largest = censuses.stream().mapToLong(census -> census.rows).max().orElseThrow();
    Model sampled = single.outline();
    Map<String, String> facts =
        Map.of("rows", Long.toString(total.rows), "spark-partitions", Integer.toString(width));
    List<Encoding> encodings =
        sampled.encoder().encodings().stream()
            .map(encoding ->
                encoding.bins() == null
                    ? new Encoding(
                        RareFeatures.restore(encoding.scaling(), shards.shards()),
                        null,
                        encoding.background())
                    : encoding)
            .toList();
    Model outline =
        new Model(
            sampled.labels(),
            new Encoder(sampled.encoder().schema(), encodings),
            List.of(),
            sampled.rule(),
            new TreeMap<>(facts));
    List<MemberState> members =
        single.members().stream()
            .map(member ->
                spread(
                    sampled,
                    blended(member, chosen),
                    job.given(),
                    width,
                    largest,
                    rehearsal.usefulShare(member.design().candidate())))
            .toList();
    return new Rounds(
        shards.shards(),
        width,
        total.rows,
        new RunState(outline, single.plan(), members, 0, List.of()));
  }

  /**
   * A member's start for {@code width} shards, the largest of which has so many rows. The cluster
   * holds no rows out, so it takes only the share of its epochs that was useful on the sample.
   */
  private static MemberState spread(
      Model outline, MemberState single, Settings given, int width, long rows, double usefulShare) {
    Settings settings = single.design().settings();
    boolean muon = settings.is(Setting.OPTIMIZER, Optimizer.MUON);
    if (muon && !given.has(Setting.BATCH)) {
      settings =
          settings.with(
              Setting.BATCH,
              Math.max(
                  Math.min(settings.get(Setting.BATCH), LEAST_SHARED_BATCH),
                  settings.get(Setting.BATCH) / width));
    }
    int batch = (int) Math.min(rows, settings.get(Setting.BATCH));
    long epochs =
        Math.max(
            Math.round(settings.get(Setting.EPOCHS) * Math.min(Math.sqrt(width), MAX_EPOCH_FACTOR)),
            Math.min(single.steps(), FEWEST_STEPS) / Math.ceilDiv(rows, batch));
    // Muon's large batches leave little noise for a mean to take out.
    double rate =
        settings.get(Setting.RATE)
            * (muon ? 1 : Math.min(Math.sqrt(Math.sqrt(width)), MAX_RATE_FACTOR));
    Settings raised =
        given.over(
            settings
                .with(
                    Setting.EPOCHS,
                    (int)
                        Math.max(Math.min(epochs, FEWEST_EPOCHS), Math.round(epochs * usefulShare)))
                .with(Setting.RATE, Maths.shortest((float) rate)));
    MemberState first = MemberState.first(single.design().with(raised), rows, single.arrays());
    // A run's state has the optimiser's moments too.
    try (Run run = new Run(outline, first, Job::learner, 1)) {
      return run.state();
    }
  }

  private static MemberState blended(MemberState state, List<Member> chosen) {
    Design design = state.design();
    double share = 0;
    for (Member member : chosen) {
      if (member.design().candidate().equals(design.candidate())) {
        share += (double) member.design().share() / design.settings().get(Setting.MEMBERS);
        design =
            design.with(
                design
                    .settings()
                    .with(
                        Setting.TEMPERATURE, member.design().settings().get(Setting.TEMPERATURE)));
      }
    }
    return chosen.isEmpty()
        ? state
        : new MemberState(
            design.with(design.encoding(), Math.min(1, share)),
            state.steps(),
            0,
            0,
            state.arrays());
  }
}
