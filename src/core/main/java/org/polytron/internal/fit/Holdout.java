package org.polytron.internal.fit;

import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.InvalidSettingException;

/** The rows that a fit trains on, and those that it validates on, if any. */
public record Holdout(Dataset training, @Nullable Dataset validation) {
  /** Holds out the random share that the settings ask for, or else keeps the data as given. */
  public static Holdout of(Dataset data, @Nullable Dataset validation, Settings settings) {
    double share = settings.get(Setting.VALIDATION_SHARE);
    if (share == 0) {
      return new Holdout(data, validation);
    }
    if (validation != null) {
      throw new InvalidSettingException("validation: expected data or a share, found both");
    }
    ClassTotals.checkLabelled(data);
    Permutation order =
        new Permutation(data.rows(), Randomness.SPLIT.seed(settings.get(Setting.SEED)));
    long held = (long) Math.ceil(share * data.rows());
    return new Holdout(
        data.select(data.rows() - held, i -> order.applyAsLong(i + held)),
        data.select(held, order));
  }
}
