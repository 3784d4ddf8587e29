package org.polytron.kernel;

import java.util.stream.IntStream;

/** The class-softmax of one row in double, on the JDK's exp and log. It shares no product code. */
public final class Oracle {
  private final double[] z;
  private final int from;
  private final int to;
  private final double own;
  private final double others;
  private final double all;

  /** For scores z, of which the true class owns [from, to). */
  public Oracle(double[] z, int from, int to) {
    this.z = z;
    this.from = from;
    this.to = to;
    this.own = logSumExp(IntStream.range(from, to));
    this.others = logSumExp(IntStream.range(0, z.length).filter(j -> j < from || j >= to));
    this.all = logSumExp(IntStream.range(0, z.length));
  }

  static Oracle of(Matrix z, int row, double sharpness, NeuronLayout layout, int trueClass) {
    return new Oracle(
        IntStream.range(0, z.columns()).mapToDouble(j -> sharpness * z.get(row, j)).toArray(),
        layout.first(trueClass),
        layout.first(trueClass + 1));
  }

  private double logSumExp(IntStream neurons) {
    int[] picked = neurons.toArray();
    double max = IntStream.of(picked).mapToDouble(j -> z[j]).max().orElse(0);
    return max + Math.log(IntStream.of(picked).mapToDouble(j -> Math.exp(z[j] - max)).sum());
  }

  /** L, as a softplus, so that a tiny loss keeps its digits. */
  public double loss() {
    return Math.max(0, others - own) + Math.log1p(Math.exp(-Math.abs(others - own)));
  }

  /** y - t, in the form that does not cancel. */
  public double gradient(int j) {
    return j >= from && j < to
        ? -Math.exp(z[j] - own) * Math.exp(others - all)
        : Math.exp(z[j] - all);
  }

  /** Minus the sum of t log y. */
  double paperLoss() {
    return IntStream.range(from, to).mapToDouble(j -> Math.exp(z[j] - own) * (all - z[j])).sum();
  }

  /** The slope of L along one score, by central differences. */
  double slope(int j, double step) {
    double[] up = z.clone();
    double[] down = z.clone();
    up[j] += step;
    down[j] -= step;
    return (new Oracle(up, from, to).loss() - new Oracle(down, from, to).loss()) / (2 * step);
  }
}
