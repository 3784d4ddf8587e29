package org.polytron.internal.step;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.Learner;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Perturbation;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.Rates;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.parallel.Pacer;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Model;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/**
 * The learner of every network. A step fetches its rows, takes {@link Tiles} of them forward and
 * back, and updates each layer. Threads share all three, and their number changes no bit.
 */
public final class Step implements Learner {
  /** In a state: the root mean square length of a row, which is the unit of rates and noise. */
  public static final String ROW_LENGTH = "row-length";

  /**
   * In a state that was stored with the setting "metric": takes scaled rows to the coordinates of
   * its weights.
   */
  public static final String BASIS = "basis";

  /** Small steps fetch this many rows at once, so that their cache misses overlap. */
  private static final int FETCH_ROWS = 32;

  /** A step of fewer multiply-adds than this is over before threads could agree on it. */
  private static final double SHARED_WORK = 4e5;

  private final StepSpec spec;
  private final NamedArrays constants = new NamedArrays();
  private final @Nullable Matrix basis;
  private final Team team;
  private final Pacer pacer;
  private final Perturbation perturbation;
  private final Pace pace = new Pace();
  private final RowGroup[] groups;
  private final InputLayer input;
  private final List<DenseLayer> later = new ArrayList<>();

  /** Each group's. */
  private final Tiles[] tiles;

  /**
   * A batch for each thread to fetch into, with the rows of one group or of several small steps.
   */
  private final @Nullable Batch[] windows;

  private final int windowRows;
  private final Team.Task tile = this::tile;
  private final Team.Task update = this::update;
  private int tileTasks;
  private int inputTasks;
  private int laterTasks;

  /** The learner that goes on from a member's state, on at most so many threads. */
  public static Step of(Model outline, MemberState state, int threads) {
    StepSpec spec = StepSpec.of(outline, state);
    int most = isWorthSharing(spec) ? threads : 1;
    // A trial of fewer threads would only send a large step's helpers to sleep.
    return new Step(
        spec,
        state.arrays(),
        new Team(most),
        new Pacer(Learner.isLarge(spec.optimisation().batch()) ? most : 1, most));
  }

  Step(StepSpec spec, NamedArrays arrays, Team team, Pacer pacer) {
    int batch = spec.optimisation().batch();
    int inputs = spec.encoding().inputs();
    double[] classWeights = arrays.vector(ClassTotals.WEIGHTS, spec.layout().classes());
    this.spec = spec;
    this.team = team;
    this.pacer = pacer;
    this.basis = arrays.has(BASIS) ? arrays.matrix(BASIS, inputs, inputs) : null;
    this.perturbation =
        new Perturbation(
            spec.noise().deviation(),
            spec.noise().dropout(),
            spec.encoding().scaling(),
            (float) arrays.number(ROW_LENGTH));
    this.windowRows = Math.max(1, FETCH_ROWS / batch) * spec.groupRows();
    this.groups = new RowGroup[spec.groups()];
    this.windows = new Batch[groups.length * Math.ceilDiv(team.size(), groups.length)];
    Arrays.setAll(groups, g -> new RowGroup(spec, window(g), classWeights));
    this.input =
        spec.architecture().ramped()
            ? new RampInput(spec, arrays, groups, pace, team)
            : new PlainInput(spec, arrays, groups[0], pace, team.size());
    int mostTiles = groups.length * Math.ceilDiv(spec.groupRows(), Tiles.size(spec, team.size()));
    for (int layer = 1; layer < spec.architecture().layers(); layer++) {
      later.add(new DenseLayer(spec, layer, arrays, pace, mostTiles));
      laterTasks += later.get(layer - 1).blocks();
    }
    this.tiles = new Tiles[groups.length];
    Arrays.setAll(tiles, g -> new Tiles(spec, g, groups[g], pace, team, input, later));
    constants.put(ROW_LENGTH, arrays.number(ROW_LENGTH)).put(ClassTotals.WEIGHTS, classWeights);
    if (basis != null) {
      constants.put(BASIS, basis);
    }
  }

  private static boolean isWorthSharing(StepSpec spec) {
    double work = 0;
    for (int layer = 0; layer < spec.architecture().layers(); layer++) {
      work +=
          Matrix.padded(spec.columns(layer))
              * (15.0 + (layer == 0 ? spec.encoding().inputs() : spec.architecture().rows(layer)));
    }
    return spec.optimisation().batch() > 1 && spec.optimisation().batch() * work >= SHARED_WORK;
  }

  @Override
  public int stepRows() {
    return spec.optimisation().batch();
  }

  /** T threads fetch the next T windows, and then take their steps together. */
  @Override
  public void learn(
      EncodedData source,
      LongUnaryOperator order,
      long from,
      long to,
      long epoch,
      Position position) {
    long noiseSeed = Randomness.NOISE.seed(spec.seed(), epoch);
    double rate = spec.optimisation().rates().of(epoch);
    // The rows of one window for each group.
    int span = groups.length == 1 ? windowRows : stepRows();
    for (long at = from; at < to && Double.isFinite(position.loss); ) {
      long began = System.nanoTime();
      long first = at;
      pace.threads = pacer.threads();
      int spans =
          (int) Math.min(Math.ceilDiv(pace.threads, groups.length), Math.ceilDiv(to - at, span));
      team.run(
          pace.threads,
          spans * groups.length,
          (w, member) -> {
            long start = first + (long) (w / groups.length) * span;
            long end = Math.min(to, start + span);
            fetch(
                window(w),
                source,
                order,
                Math.min(end, start + (long) (w % groups.length) * windowRows),
                end,
                noiseSeed);
          });
      for (int s = 0; s < spans; s++) {
        learn(s * groups.length, rate, noiseSeed, position);
      }
      at = Math.min(to, at + (long) spans * span);
      pacer.record(at - first, System.nanoTime() - began);
    }
  }

  private Batch window(int w) {
    Batch window = windows[w] == null ? new Batch(spec.encoding(), windowRows) : windows[w];
    windows[w] = window;
    return window;
  }

  private void fetch(
      Batch window,
      EncodedData source,
      LongUnaryOperator order,
      long from,
      long to,
      long noiseSeed) {
    source.load(window, order, from, (int) Math.min(windowRows, to - from));
    perturbation.apply(window.transform(basis), noiseSeed);
  }

  /** Takes the steps whose groups are in the windows from this one on. */
  private void learn(int firstWindow, double epochRate, long noiseSeed, Position position) {
    Optimisation optimisation = spec.optimisation();
    for (int g = 0; g < groups.length; g++) {
      groups[g].batch = window(firstWindow + g);
    }
    for (int row = 0; row < groups[0].batch.size(); row += stepRows(), position.step++) {
      pace.rate = epochRate * optimisation.rates().share(position.step);
      pace.size = optimisation.hasMoments() ? Rates.adamStep(pace.rate, position.step) : pace.rate;
      long key = Seeds.derive(~noiseSeed, position.step);
      for (RowGroup group : groups) {
        group.from = row;
        group.to = Math.min(group.batch.size(), row + stepRows());
        group.key = key;
        key = ~key;
      }
      if (!input.begin()) {
        step();
      }
      for (RowGroup group : groups) {
        position.loss += group.loss();
      }
    }
  }

  private void step() {
    if (tiles.length == 1 && pace.threads == 1 && later.isEmpty()) {
      // A step of one row takes about as long as the bookkeeping of a team.
      tiles[0].takeAll();
      for (int task = 0, tasks = input.beginUpdate(); task < tasks; task++) {
        input.update(task, 0);
      }
      input.endUpdate();
      return;
    }
    tileTasks = 0;
    for (Tiles own : tiles) {
      own.begin();
      tileTasks += own.count();
    }
    // The first group has the most tiles. Tasks go round a team, so of two threads each keeps to
    // one group.
    team.run(pace.threads, tiles[0].count() * tiles.length, tile);
    for (Tiles own : tiles) {
      own.end();
    }
    inputTasks = input.beginUpdate();
    team.run(pace.threads, inputTasks + laterTasks, update);
    input.endUpdate();
  }

  private void tile(int task, int member) {
    Tiles own = tiles[tiles.length == 1 ? 0 : task % tiles.length];
    int number = tiles.length == 1 ? task : task / tiles.length;
    if (number < own.count()) {
      own.take(number, member);
    }
  }

  /** The first layer's tasks, and after them each block of each later layer. */
  private void update(int task, int member) {
    if (task < inputTasks) {
      input.update(task, member);
      return;
    }
    int block = task - inputTasks;
    int layer = 0;
    for (; block >= later.get(layer).blocks(); layer++) {
      block -= later.get(layer).blocks();
    }
    later.get(layer).update(block, tileTasks);
  }

  @Override
  public List<Matrix> layers() {
    double sharpness = 1 / spec.temperature();
    Matrix first = input.layer(later.isEmpty() ? sharpness : 1);
    List<Matrix> layers = new ArrayList<>(List.of(first));
    if (basis != null) {
      layers.set(0, Matrix.zeros(first.rows(), first.columns()));
      Kernels.fastest().scores(basis, first, layers.get(0), 0, first.rows());
    }
    for (DenseLayer layer : later) {
      Matrix copy = layer.parameter.values().copy();
      Parameter.multiply(copy, layers.size() == later.size() ? (float) sharpness : 1);
      layers.add(copy);
    }
    return layers;
  }

  @Override
  public NamedArrays arrays() {
    NamedArrays arrays = new NamedArrays().putAll(constants);
    input.save(arrays);
    later.forEach(layer -> layer.parameter.map(Matrix::copy).save(arrays));
    return arrays;
  }

  @Override
  public void close() {
    team.close();
  }
}
