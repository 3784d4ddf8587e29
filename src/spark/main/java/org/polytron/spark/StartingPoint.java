package org.polytron.spark;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.math.Maths;
import org.polytron.internal.net.Model;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;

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

  private StartingPoint() {}

  /** The rounds that lead from the start to the model. */
  static Rounds choose(Job job, Shards shards) {
    List<Census> censuses = shards.shards().map(shard -> shard.census).collect();
    Census total = new Census();
    censuses.forEach(total::add);
    if (total.rows == 0) {
      throw new InvalidDataException("the data has no rows with a weight above 0");
    }
    RunState single = job.prepare(StratifiedSample.draw(shards, censuses, total), total.rows);
    int width = (int) censuses.stream().filter(census -> census.rows > 0).count();
    long largest = censuses.stream().mapToLong(census -> census.rows).max().orElseThrow();
    Model sampled = single.outline();
    Map<String, String> facts =
        Map.of("rows", Long.toString(total.rows), "spark-partitions", Integer.toString(width));
    Scaling scaling =
        RareFeatures.restore(sampled.encoder().encodings().get(0).scaling(), shards.shards());
    Model outline =
        new Model(
            sampled.labels(),
            new Encoder(sampled.encoder().schema(), scaling),
            List.of(),
            sampled.rule(),
            new TreeMap<>(facts));
    List<MemberState> members =
        single.members().stream()
            .map(member -> spread(member, job.given(), width, largest))
            .toList();
    return new Rounds(
        shards.shards(),
        width,
        total.rows,
        total.classes(),
        new RunState(outline, single.plan(), members, 0, List.of()));
  }

  /** A member's start for {@code width} shards, the largest of which has so many rows. */
  private static MemberState spread(MemberState single, Settings given, int width, long rows) {
    Settings settings = single.design().settings();
    int batch = (int) Math.min(rows, settings.get(Setting.BATCH));
    long epochs =
        Math.max(
            Math.round(settings.get(Setting.EPOCHS) * Math.min(Math.sqrt(width), MAX_EPOCH_FACTOR)),
            Math.min(single.steps(), FEWEST_STEPS) / Maths.ceilDiv(rows, batch));
    double rate =
        settings.get(Setting.RATE) * Math.min(Math.sqrt(Math.sqrt(width)), MAX_RATE_FACTOR);
    Settings raised =
        given.over(
            settings
                .with(Setting.EPOCHS, (int) epochs)
                .with(Setting.RATE, Maths.shortest((float) rate)));
    return MemberState.first(
        single.design().with(raised.with(Setting.BATCH, batch)), rows, batch, single.arrays());
  }
}
