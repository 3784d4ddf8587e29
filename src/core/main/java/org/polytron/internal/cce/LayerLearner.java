package org.polytron.internal.cce;

import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Perturbation;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.Rates;
import org.polytron.internal.math.Maths;
import org.polytron.internal.net.Design;
import org.polytron.internal.net.Model;
import org.polytron.internal.parallel.Pacer;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.setting.Setting;
import org.polytron.kernel.Matrix;

/** CCE on one layer, whose steps threads share. */
public final class LayerLearner implements Learner {
  /** In a state: the root mean square length of a scaled row, the unit of rates and noise. */
  public static final String ROW_LENGTH = "row-length";

  /** In a state: takes scaled rows to a metric's coordinates, in which the weights are held. */
  public static final String BASIS = "basis";

  /** Small steps fetch this many rows at once, so that their cache misses overlap. */
  private static final int FETCH_ROWS = 32;

  /** A step of fewer multiply-adds than this is over before threads could agree on it. */
  private static final double SHARED_WORK = 4e5;

  private final Design design;
  private final Scaling scaling;
  private final NamedArrays constants = new NamedArrays();
  private final @Nullable Matrix basis;
  private final Rates rates;
  private final Team team;
  private final Pacer pacer;
  private final LayerStep stepper;
  private final Perturbation perturbation;
  private final @Nullable Batch[] windows;
  private final int batchSize;
  private final int windowRows;

  public LayerLearner(Model outline, MemberState state, int threads) {
    NamedArrays arrays = state.arrays();
    this.design = state.design();
    this.scaling = outline.encoding(design).scaling();
    int inputs = scaling.features() + 1;
    this.basis = arrays.has(BASIS) ? arrays.matrix(BASIS, inputs, inputs) : null;
    this.rates = new Rates(state);
    this.batchSize = design.settings().get(Setting.BATCH);
    this.windowRows = Math.max(1, FETCH_ROWS / batchSize) * batchSize;
    double work = (double) batchSize * Matrix.padded(design.layout().neurons()) * (inputs + 15);
    this.team = new Team(batchSize > 1 && work >= SHARED_WORK ? threads : 1);
    this.pacer = new Pacer(team.size());
    Batch first = new Batch(scaling, windowRows);
    this.windows = new Batch[team.size()];
    this.windows[0] = first;
    this.stepper = new LayerStep(state, team, first);
    this.perturbation =
        new Perturbation(design.settings(), scaling, (float) arrays.number(ROW_LENGTH));
    constants
        .put(ROW_LENGTH, arrays.number(ROW_LENGTH))
        .put(ClassTotals.WEIGHTS, arrays.vector(ClassTotals.WEIGHTS, outline.labels().size()));
    if (basis != null) {
      constants.put(BASIS, basis);
    }
  }

  @Override
  public int stepRows() {
    return batchSize;
  }

  /** Each thread fetches whole windows of rows. */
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
    for (long at = from; at < to && Double.isFinite(position.loss); ) {
      long began = System.nanoTime();
      long first = at;
      int threads = pacer.threads();
      int count = (int) Math.min(threads, Maths.ceilDiv(to - at, windowRows));
      team.run(
          threads,
          count,
          (w, member) -> fetch(w, source, order, first + (long) w * windowRows, to, noiseSeed));
      for (int w = 0; w < count; w++) {
        at += learn(Objects.requireNonNull(windows[w]), position, threads);
      }
      pacer.record(at - first, System.nanoTime() - began);
    }
  }

  private int learn(Batch window, Position position, int threads) {
    for (int row = 0; row < window.size(); row += batchSize, position.step++) {
      int end = Math.min(window.size(), row + batchSize);
      position.loss +=
          stepper.step(window, row, end, rates.at(position.step), position.step, threads);
    }
    return window.size();
  }

  private void fetch(
      int w, EncodedData source, LongUnaryOperator order, long from, long to, long noiseSeed) {
    Batch window = windows[w] == null ? new Batch(scaling, windowRows) : windows[w];
    windows[w] = window;
    source.load(window, order, from, (int) Math.min(windowRows, to - from));
    perturbation.apply(window.transform(basis), noiseSeed);
  }

  @Override
  public List<Matrix> layers() {
    Matrix weights = stepper.layer().modelWeights(1 / design.settings().get(Setting.TEMPERATURE));
    return List.of(basis == null ? weights : Basis.product(basis, weights));
  }

  @Override
  public NamedArrays arrays() {
    return stepper.layer().arrays().putAll(constants);
  }

  @Override
  public void close() {
    team.close();
  }
}
