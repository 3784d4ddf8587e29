package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.cce.Basis;
import org.polytron.internal.cce.LayerStart;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.train.DivergenceException;

/**
 * One split of a {@link Race}, with the scalings and bases that its trials share. Neither sees a
 * validation row. Threads may run trials at the same time.
 */
final class Fold {
  private final Split split;
  private final ColumnStatistics whole;
  private final long seed;
  private final ClassTotals totals;
  private final Map<Scale, Coordinates> coordinates = new EnumMap<>(Scale.class);

  Fold(Split split, ColumnStatistics whole, long seed) {
    this.split = split;
    this.whole = whole;
    this.seed = seed;
    this.totals = ClassTotals.of(split.training());
  }

  long rows() {
    return split.training().rows();
  }

  /** Settings that diverge do as badly as any can. */
  Trial.Losses run(Settings settings) {
    try {
      return train(settings);
    } catch (DivergenceException ignored) {
      Dataset validation = split.validation();
      return Trial.Losses.worst(validation, totals.classWeights(settings, validation.labels()));
    }
  }

  private Trial.Losses train(Settings settings) {
    Coordinates shared = coordinates(settings.get(Setting.SCALE));
    Scaling scaling = shared.scaling();
    Matrix basis = shared.basis(Basis.stages(settings.get(Setting.METRIC)));
    Dataset training = split.training();
    MemberState trained =
        new LayerStart(new ScaledData(training, scaling), basis, totals, rows()).train(settings);
    return Trial.Losses.of(trained, new ScaledData(split.validation(), scaling), basis);
  }

  private synchronized Coordinates coordinates(Scale scale) {
    return coordinates.computeIfAbsent(scale, Coordinates::new);
  }

  /** A scaling and the bases on it, each made when it is first asked for. */
  private final class Coordinates {
    private final Scale scale;
    private final List<Matrix> bases = new ArrayList<>();
    private @Nullable Scaling scaling;

    Coordinates(Scale scale) {
      this.scale = scale;
    }

    synchronized Scaling scaling() {
      if (scaling == null) {
        scaling = ScalingFitter.fit(scale, whole.ofPart(split.training()));
      }
      return scaling;
    }

    @Nullable Matrix basis(int stages) {
      if (stages == 0) {
        return null;
      }
      synchronized (bases) {
        while (bases.size() < stages) {
          bases.add(
              Basis.after(
                  bases.isEmpty() ? null : bases.get(bases.size() - 1),
                  split.training(),
                  scaling(),
                  seed));
        }
        return bases.get(stages - 1);
      }
    }
  }
}
