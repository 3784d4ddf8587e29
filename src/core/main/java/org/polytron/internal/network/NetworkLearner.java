package org.polytron.internal.network;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Perturbation;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.Rates;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.net.Design;
import org.polytron.internal.net.Forward;
import org.polytron.internal.net.Member;
import org.polytron.internal.net.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.train.Optimizer;

/** Trains a member's layers by back-propagation, on one thread. */
public final class NetworkLearner implements Learner {
  private static final Kernels KERNELS = Kernels.fastest();

  private final Design design;
  private final NamedArrays constants;
  private final double[] classWeights;
  private final Rates rates;
  private final Objective objective;
  private final Perturbation perturbation;
  private final FirstLayer first;

  /** The layers after the first, and for each the room to transpose it in. */
  private final List<Parameters> later = new ArrayList<>();

  private final List<Matrix> transposed = new ArrayList<>();
  private final List<Matrix> layers = new ArrayList<>();
  private final Forward forward;
  private final Batch batch;
  private final Inputs activeInputs;
  private final int[] activeRows;
  private final float[] factors;
  private final float[] losses;
  private final boolean adam;
  private final int dropped;
  private final float skip;
  private final double weightDecay;
  private final double biasRate;

  public NetworkLearner(Model outline, MemberState state) {
    this.design = state.design();
    Settings settings = design.settings();
    Encoding encoding = outline.encoding(design);
    NamedArrays arrays = state.arrays();
    double[] means = arrays.vector(RampBasis.MEANS, encoding.inputs() - 1);
    double length = arrays.number(RampBasis.LENGTH);
    int[] widths = NetworkStart.widths(design);
    int capacity = settings.get(Setting.BATCH);
    this.classWeights = arrays.vector(ClassTotals.WEIGHTS, outline.labels().size());
    this.constants =
        new NamedArrays()
            .put(RampBasis.MEANS, means)
            .put(RampBasis.LENGTH, length)
            .put(ClassTotals.WEIGHTS, classWeights);
    this.adam = settings.is(Setting.OPTIMIZER, Optimizer.ADAM);
    this.first =
        new FirstLayer(
            RampBasis.of(encoding, means, length),
            arrays,
            widths[0],
            settings.getOrOff(Setting.GAIN_RATE),
            adam);
    layers.add(first.weights);
    for (int l = 1; l < widths.length; l++) {
      later.add(new Parameters(arrays, "." + l, widths[l - 1] + 1, widths[l], adam));
      transposed.add(Matrix.zeros(widths[l], widths[l - 1]));
      layers.add(later.get(l - 1).values);
    }
    this.rates = new Rates(state);
    this.objective =
        outline.rule().method().reconstructs()
            ? Objective.reconstruction(design.layout())
            : Objective.softmax(design.layout());
    this.perturbation = new Perturbation(settings, encoding.scaling(), (float) length);
    this.forward = new Forward(layers, capacity);
    this.batch = new Batch(encoding, capacity);
    this.activeInputs = new Batch(encoding, capacity).encoded();
    this.activeRows = new int[capacity];
    this.factors = new float[capacity];
    this.losses = new float[capacity];
    this.dropped = (int) Math.round(256 * settings.get(Setting.HIDDEN_DROPOUT));
    this.skip = settings.getOrOff(Setting.SKIP).floatValue();
    this.weightDecay = settings.get(Setting.WEIGHT_DECAY);
    this.biasRate = settings.getOrOff(Setting.BIAS_RATE);
  }

  /** Whether a member with these settings needs this learner, being more than one plain layer. */
  public static boolean trains(Settings settings) {
    return !settings.getOrOff(Setting.HIDDEN).isEmpty()
        || settings.getOrOff(Setting.BINS) > 0
        || settings.getOrOff(Setting.GAIN_RATE) > 0;
  }

  @Override
  public int stepRows() {
    return factors.length;
  }

  @Override
  public void learn(
      EncodedData source,
      LongUnaryOperator order,
      long from,
      long to,
      long epoch,
      Position position) {
    long noiseSeed = Randomness.NOISE.seed(design.seed(), epoch);
    rates.begin(epoch);
    for (long at = from; at < to; at += stepRows(), position.step++) {
      source.load(batch, order, at, (int) Math.min(stepRows(), to - at));
      perturbation.apply(batch, noiseSeed);
      position.loss += findDeltas(Seeds.derive(~noiseSeed, position.step));
      int active = skip > 0 ? keepActive() : batch.size();
      findGradients(active < batch.size() ? activeInputs : batch.encoded(), active);
      descend(position.step);
    }
  }

  /** Leaves the gradient for the last layer's scores in their place, and returns the total loss. */
  private double findDeltas(long key) {
    forward.run(batch.encoded(), layers, batch.size(), key, dropped);
    for (int row = 0; row < batch.size(); row++) {
      factors[row] = batch.weights()[row] * (float) classWeights[batch.classes()[row]] / stepRows();
    }
    objective.toGradient(batch, forward.result(), factors, skip, losses);
    double loss = 0;
    for (int row = 0; row < batch.size(); row++) {
      loss += losses[row];
    }
    return loss;
  }

  /** Moves the rows that are not skipped to the front, and returns their number. */
  private int keepActive() {
    int active = 0;
    for (int row = 0; row < batch.size(); row++) {
      activeRows[active] = row;
      active += losses[row] < skip ? 0 : 1;
    }
    if (active < batch.size()) {
      activeInputs.setRows(batch.encoded(), activeRows, active);
      for (Matrix outputs : forward.outputs) {
        outputs.setRows(outputs, activeRows, active);
      }
      forward.result().setRows(forward.result(), activeRows, active);
    }
    return active;
  }

  /** Each layer's deltas take the place of its scores. */
  private void findGradients(Inputs x, int rows) {
    for (int l = later.size() - 1; l >= 0; l--) {
      Parameters layer = later.get(l);
      Matrix inputs = forward.outputs[l];
      KERNELS.gradient(inputs, forward.scores[l + 1], layer.gradient, 0, rows, 0, inputs.columns());
      KERNELS.inputGradient(
          forward.scores[l + 1], layer.values, transposed.get(l), forward.scores[l], 0, rows);
      KERNELS.rows().reluGradient(inputs, forward.scores[l], rows, dropped);
    }
    KERNELS.update(x, forward.scores[0], first.gradient, 0, rows, 0, x.columns());
  }

  private void descend(long taken) {
    double rate = rates.at(taken);
    double step = adam ? Rates.adamStep(rate, taken) : rate;
    double keep = 1 / (1 + rate * weightDecay);
    first.descend(rate, step, keep, biasRate);
    for (Parameters layer : later) {
      int bias = layer.values.rows() - 1;
      // The first layer's inputs have the length 1, and a later one's about half the root of their
      // number.
      layer.descend(0, bias, step * Math.min(1, 2 / Math.sqrt(bias)), keep);
      layer.descend(bias, bias + 1, step * biasRate, 1);
    }
  }

  @Override
  public List<Matrix> layers() {
    List<Matrix> copies = layers.stream().map(Matrix::copy).toList();
    double temperature = design.settings().getOrOff(Setting.TEMPERATURE);
    return temperature == 1 ? copies : new Member(design, copies).tempered(temperature).layers();
  }

  @Override
  public List<Matrix> liveLayers() {
    return design.settings().getOrOff(Setting.TEMPERATURE) == 1 ? layers : layers();
  }

  @Override
  public NamedArrays arrays() {
    NamedArrays arrays = new NamedArrays().putAll(constants);
    first.save(arrays);
    later.forEach(layer -> layer.save(arrays));
    return arrays;
  }
}
