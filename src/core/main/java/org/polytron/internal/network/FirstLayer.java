package org.polytron.internal.network;

import org.polytron.internal.fit.NamedArrays;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;

/**
 * A network's first layer. Its weights are made anew after each step, from the parameters of a
 * {@link RampBasis} and a gain on each. So a row costs the same however many bins there are.
 */
final class FirstLayer {
  /** The suffix of the gains' arrays. */
  static final String GAINS = ".gains";

  private static final RowKernels KERNELS = Kernels.fastest().rows();

  /** Strong, so that the gain of an input that tells nothing fades. */
  private static final double GAIN_DECAY = 1.0 / 16;

  final Matrix weights;

  /** The gradient for the weights, which is added to and is 0 again after a step. */
  final Matrix gradient;

  private final RampBasis basis;
  private final Parameters parameters;
  private final Parameters gains;
  private final double gainRate;
  private final int bias;
  private final float[] shared;
  private final float[] dots;
  private final float[] scratch;

  FirstLayer(RampBasis basis, NamedArrays arrays, int width, double gainRate, boolean adam) {
    this.basis = basis;
    this.gainRate = gainRate;
    this.bias = basis.ramps().size();
    this.parameters = new Parameters(arrays, ".0", basis.rows(), width, adam);
    this.gains = new Parameters(arrays, GAINS, 1, basis.rows(), adam);
    this.weights = Matrix.zeros(bias + 1, width);
    this.gradient = Matrix.zeros(bias + 1, width);
    this.shared = new float[bias];
    this.dots = new float[basis.rows()];
    this.scratch = new float[basis.rows() * Matrix.BLOCK];
    makeWeights();
  }

  /** Takes a step of the optimiser's size {@code step}, at the given rate. */
  void descend(double rate, double step, double keep, double biasRate) {
    KERNELS.sumBack(basis.ramps(), gradient, parameters.gradient);
    if (gainRate > 0) {
      KERNELS.dots(parameters.gradient, parameters.values, scratch, dots);
      multiply(dots, 0, basis.heights(), gains.gradient.array(), gains.gradient.offset(0));
      gains.descend(0, 1, gainRate * step, 1 / (1 + gainRate * rate * GAIN_DECAY));
      gains.values.set(0, bias, 1);
    }
    parameters.descend(0, bias, step, keep);
    parameters.descend(bias, bias + 1, step * biasRate, 1);
    parameters.descend(bias + 1, basis.rows(), step, keep);
    makeWeights();
  }

  private void makeWeights() {
    float[] factors = parameters.factors;
    multiply(gains.values.array(), gains.values.offset(0), basis.heights(), factors, 0);
    RowKernels.Ramps ramps = basis.ramps();
    for (int k = 0; k < bias; k++) {
      shared[k] = ramps.spans()[k] * factors[ramps.slopes()[k]];
    }
    KERNELS.runningSums(ramps, factors, shared, parameters.values, weights);
  }

  private static void multiply(float[] values, int from, float[] by, float[] out, int at) {
    for (int k = 0; k < by.length; k++) {
      out[at + k] = values[from + k] * by[k];
    }
  }

  void save(NamedArrays arrays) {
    parameters.save(arrays);
    gains.save(arrays);
  }
}
