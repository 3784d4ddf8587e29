package org.polytron.internal.step;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.fit.Rates;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.Muon;
import org.polytron.kernel.RowKernels;
import org.polytron.train.Optimizer;

/**
 * How SGD, Adam or Muon moves one slice of a parameter. The biases' row does not decay, and has its
 * own rate.
 */
final class UpdateRule {
  private static final RowKernels KERNELS = Kernels.fastest().rows();

  /** Muon's step has about this root mean square, as Adam's has, so one rate serves both. */
  private static final double MUON_SIZE = 0.2;

  final Matrix values;

  /** What {@link #descend} reads, and under Muon turns into the direction. */
  final Matrix gradient;

  private final List<Matrix> moments;
  private final float[] factors;
  private final int bias;
  private final Optimisation optimisation;
  private final Pace pace;
  private final double rateFactor;
  private final @Nullable Muon muon;

  /**
   * A rule for a slice and its gradient.
   *
   * @param factors what each row's gradient is multiplied by
   * @param rateFactor a factor on the steps of the weights
   * @param muonParts the ranges of rows that are {@link #correlate correlated}; 0 where Adam stands
   *     in for Muon
   */
  UpdateRule(
      Parameter slice,
      Matrix gradient,
      float[] factors,
      int bias,
      double rateFactor,
      int muonParts,
      Optimisation optimisation,
      Pace pace) {
    this.values = slice.values();
    this.moments = slice.moments();
    this.gradient = gradient;
    this.factors = factors;
    this.bias = bias;
    this.rateFactor = rateFactor;
    this.optimisation = optimisation;
    this.pace = pace;
    this.muon =
        muonParts > 0 && optimisation.optimizer() == Optimizer.MUON
            ? Kernels.fastest().muon(values.columns(), muonParts)
            : null;
  }

  /**
   * Moves a range of rows against their gradient. Muon only begins to, and goes on once all rows
   * have.
   */
  void descend(int from, int to) {
    descendWeights(from, Math.min(to, bias));
    descendWeights(Math.max(from, bias + 1), to);
    if (from <= bias && bias < to) {
      descend(bias, bias + 1, pace.size * optimisation.biasRate(), 1);
      if (muon != null) {
        gradient.clear(bias, bias + 1);
      }
    }
  }

  private void descendWeights(int from, int to) {
    double keep = 1 / (1 + pace.rate * optimisation.weightDecay());
    if (from < to && muon != null) {
      muon.look((float) keep, factors, gradient, values, moments.get(0), from, to);
    } else if (from < to) {
      descend(from, to, pace.size * rateFactor, keep);
    }
  }

  /** Multiplies a range of rows by {@code keep}, and takes a step of SGD or Adam. */
  void descend(int from, int to, double step, double keep) {
    if (!moments.isEmpty()) {
      KERNELS.adam(
          Rates.ADAM,
          (float) step,
          (float) keep,
          factors,
          gradient,
          values,
          moments.get(0),
          moments.get(1),
          from,
          to);
      return;
    }
    for (int row = from; row < to; row++) {
      KERNELS.combine(-(float) step * factors[row], gradient, (float) keep, values, row, row + 1);
    }
  }

  /**
   * The stages of {@link Muon} that follow a descent. Under any other optimizer they do nothing.
   */
  void correlate(int part, int from, int to) {
    if (muon != null) {
      muon.correlate(part, gradient, from, to);
    }
  }

  void solve() {
    if (muon != null) {
      muon.solve(
          (float)
              (pace.rate
                  * rateFactor
                  * MUON_SIZE
                  * Math.sqrt(Math.max(values.rows() - 1, values.columns()))));
    }
  }

  void move(int from, int to) {
    if (muon != null) {
      muon.move(gradient, values, from, to);
    }
  }
}
