package org.polytron.internal.step;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Forward;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/**
 * The first half of a step, for one group of its rows. Each tile of rows goes through all layers
 * and back on one thread, while it is in cache. It leaves its rows' losses, its gradient for each
 * later layer, and its deltas for the first.
 */
final class Tiles {
  private static final Kernels KERNELS = Kernels.fastest();

  /**
   * With later layers, the rows of a tile decide the order of their sums, and so depend on the
   * batch alone.
   */
  private static final int NETWORK_ROWS = 128;

  /** Bounds the memory of the tiles' gradients. */
  private static final int MOST_NETWORK_TILES = 32;

  /** A multiple of the height of each common register tile. */
  private static final int REGISTER_ROWS = 12;

  /**
   * The floats of scores that stay in the first-level cache between the product and the softmax.
   */
  private static final int CACHED_SCORES = 6144;

  private final StepSpec spec;
  private final RowGroup rows;
  private final int group;
  private final Pace pace;
  private final Team team;
  private final InputLayer input;
  private final List<DenseLayer> later;

  /** Of the first, only the width is here. */
  private final List<Matrix> layers = new ArrayList<>();

  private final int size;
  private final int dropped;

  /** For each member of the team, once it has had a tile. */
  private final @Nullable Room[] rooms;

  /** The rows that are not skipped: at each tile's own place, and in the end all together. */
  private final int[] active;

  private final int[] activeDeltas;
  private @Nullable Inputs activeInputs;
  private final int[] activeCounts;
  private final int[] counting;

  /** With one layer, each slice's columns of the scores. */
  private final Matrix[] scoreSlices;

  /** Whether the step's scores have been found before its tiles. */
  private boolean scored;

  private int partRows;

  private final Team.Task scoreSlice = this::scoreSlice;

  /**
   * One thread's scratch space. The first layer's scores, and then its deltas, are cut as that
   * layer wants them.
   */
  private record Room(Loss loss, Forward way, Matrix[] scores, Matrix[] deltas, int[] picked) {}

  Tiles(
      StepSpec spec,
      int group,
      RowGroup rows,
      Pace pace,
      Team team,
      InputLayer input,
      List<DenseLayer> later) {
    this.spec = spec;
    this.rows = rows;
    this.group = group;
    this.pace = pace;
    this.team = team;
    this.input = input;
    this.later = later;
    layers.add(Matrix.zeros(0, spec.columns(0)));
    later.forEach(layer -> layers.add(layer.parameter.values()));
    this.size = size(spec, team.size());
    this.dropped = (int) Math.round(256 * spec.noise().hiddenDropout());
    this.counting = IntStream.range(0, size).toArray();
    this.rooms = new Room[team.size()];
    this.active = new int[spec.groupRows()];
    this.activeDeltas = new int[active.length];
    this.activeCounts = new int[Math.ceilDiv(active.length, size)];
    this.scoreSlices = later.isEmpty() ? input.slices().views(rows.last) : new Matrix[0];
  }

  /** The rows of a tile. */
  static int size(StepSpec spec, int threads) {
    int batch = spec.optimisation().batch();
    if (spec.architecture().layers() > 1) {
      return Math.min(batch, Math.max(NETWORK_ROWS, Math.ceilDiv(batch, MOST_NETWORK_TILES)));
    }
    int cached = Math.max(1, CACHED_SCORES / spec.columns(0) / REGISTER_ROWS) * REGISTER_ROWS;
    return Math.min(
        Math.min(batch, Slices.share(batch, threads)),
        spec.encoding().inputs() <= batch ? cached : batch);
  }

  /** The tiles of the step under way. */
  int count() {
    return rows.to - rows.from <= size
        ? Math.min(1, rows.to - rows.from)
        : Math.ceilDiv(rows.to - rows.from, size);
  }

  /** All of {@link #begin}, {@link #take} and {@link #end}, on one thread. */
  void takeAll() {
    scored = false;
    for (int tile = 0; rows.from + tile * size < rows.to; tile++) {
      take(tile, 0);
    }
    end();
  }

  /** Comes before the tiles are taken. */
  void begin() {
    int count = rows.to - rows.from;
    // A layer that is larger than the step's rows stays in the caches of the threads that update
    // its slices.
    scored =
        pace.threads > 1 && scoreSlices.length > 1 && count > 0 && spec.encoding().inputs() > count;
    if (scored) {
      partRows = Slices.share(count, Math.ceilDiv(pace.threads, scoreSlices.length));
      team.run(pace.threads, scoreSlices.length * Math.ceilDiv(count, partRows), scoreSlice);
    }
  }

  /** Comes after all tiles. */
  void end() {
    rows.active = rows.inputs();
    rows.activeFrom = rows.from;
    rows.activeTo = rows.to;
    if (spec.optimisation().skip() > 0) {
      closeUp();
    }
  }

  private void scoreSlice(int task, int member) {
    int slice = task % scoreSlices.length;
    int from = rows.from + task / scoreSlices.length * partRows;
    KERNELS.scores(
        rows.inputs(),
        input.weights(slice),
        scoreSlices[slice],
        from,
        Math.min(rows.to, from + partRows));
  }

  /** Takes one tile forward and back, on a member of the team. */
  void take(int tile, int member) {
    Room room = room(member);
    if (pace.threads > 1 && spec.groups() > 1 && tile * spec.groups() < pace.threads) {
      touchWeights(room);
    }
    int from = rows.from + tile * size;
    int to = Math.min(rows.to, from + size);
    for (int slice = 0; slice < scoreSlices.length && !scored; slice++) {
      KERNELS.scores(rows.inputs(), input.weights(slice), scoreSlices[slice], from, to);
    }
    if (!later.isEmpty()) {
      Inputs x = rows.inputs().rowView(from, to);
      for (int slice = 0; slice < room.scores.length; slice++) {
        KERNELS.scores(x, input.weights(slice), room.scores[slice], 0, to - from);
      }
      room.way.scores[later.size()] = rows.last.rowView(from, to);
      room.way.onward(layers, to - from, rows.key + tile, dropped);
    }
    input.weigh(rows, from, to);
    float skip = spec.optimisation().skip();
    room.loss.toGradient(rows, input.sharpness(), skip, from, to);
    int count = skip == 0 ? to - from : findActive(tile, from, to, room.picked);
    if (!later.isEmpty()) {
      if (count < to - from) {
        room.way.keep(layers, room.picked, count);
      }
      back(tile, room.way, count);
      for (int slice = 0; slice < room.deltas.length; slice++) {
        input.deltas(group)[slice].rowView(from, to).setRows(room.deltas[slice], counting, count);
      }
    }
  }

  /**
   * Other threads have just written most of the weights. They come from those caches several times
   * faster in order than as rows ask for them.
   */
  private void touchWeights(Room room) {
    int sum = 0;
    for (int slice = 0; slice < input.slices().count(); slice++) {
      float[] weights = input.weights(slice).array();
      for (int at = 0; at < weights.length; at += Matrix.BLOCK) {
        sum += Float.floatToRawIntBits(weights[at]);
      }
    }
    // Keeps the compiler from dropping the reads.
    room.picked[0] = sum;
  }

  private int findActive(int tile, int from, int to, int[] picked) {
    int count = 0;
    for (int row = from; row < to; row++) {
      picked[count] = row - from;
      active[tile * size + count] = row;
      count += rows.losses[row] < spec.optimisation().skip() ? 0 : 1;
    }
    activeCounts[tile] = count;
    return count;
  }

  private void back(int tile, Forward way, int count) {
    for (int l = later.size() - 1; l >= 0; l--) {
      DenseLayer layer = later.get(l);
      KERNELS.gradient(
          way.outputs[l],
          way.scores[l + 1],
          layer.gradients[group * activeCounts.length + tile],
          0,
          count,
          0,
          way.outputs[l].columns());
      way.back(layers, l, layer.transposed, count, dropped);
    }
  }

  /**
   * If any rows are skipped, moves the others' inputs and deltas to the front, so that the first
   * layer's product has one range.
   */
  private void closeUp() {
    int count = 0;
    for (int tile = 0; tile < count(); tile++) {
      // On the way back through later layers, a tile's deltas have moved to its own front.
      for (int i = 0, front = tile * size; i < activeCounts[tile]; i++, count++) {
        active[count] = active[front + i];
        activeDeltas[count] = later.isEmpty() ? active[count] : rows.from + front + i;
      }
    }
    if (count == rows.to - rows.from) {
      return;
    }
    rows.activeFrom = 0;
    rows.activeTo = count;
    if (count > 0) {
      activeInputs =
          activeInputs != null ? activeInputs : new Batch(spec.encoding(), active.length).encoded();
      activeInputs.setRows(rows.inputs(), active, count);
      rows.active = activeInputs;
      // The rows ascend, so if the last one is in its place, all are.
      for (int slice = 0;
          activeDeltas[count - 1] >= count && slice < input.deltas(group).length;
          slice++) {
        input.deltas(group)[slice].setRows(input.deltas(group)[slice], activeDeltas, count);
      }
    }
  }

  private Room room(int member) {
    Room room = rooms[member];
    if (room == null) {
      Forward way = new Forward(layers, later.isEmpty() ? 0 : size);
      Slices strips = new Slices(spec.columns(0), Matrix.padded(input.deltas(group)[0].columns()));
      room =
          new Room(
              spec.reconstructs()
                  ? Loss.reconstruction(spec.layout())
                  : Loss.softmax(spec.layout()),
              way,
              input.slices().views(way.scores[0]),
              strips.views(way.scores[0]),
              new int[size]);
      rooms[member] = room;
    }
    return room;
  }
}
