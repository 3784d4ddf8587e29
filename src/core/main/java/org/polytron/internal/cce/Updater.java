package org.polytron.internal.cce;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.fit.Rates;
import org.polytron.internal.math.Maths;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;
import org.polytron.kernel.SparseTranspose;

/**
 * The second half of a step: moves the weights by the deltas of the active rows. A task takes one
 * slice of the neurons and a range of the features.
 */
final class Updater {
  private static final Kernels KERNELS = Kernels.fastest();

  /** The features whose gradient is still in the first-level cache when Adam reads it. */
  private static final int CACHED_FEATURES = 2 * LayerStep.TILE_ROWS;

  private final Layer layer;
  private final Team team;
  private final Matrix deltas;
  private final Matrix[] deltaViews;
  private final float rowLength;
  private final float biasRate;

  /** Dense data: a gradient for each slice. Sparse data: a few rows of one, for each member too. */
  private final @Nullable Matrix[] gradients;

  private @Nullable Packed packed;
  private @Nullable SparseTranspose transpose;

  // The update under way, which the tasks read.
  private Inputs x;
  private Matrix[] sliceDeltas;
  private int[] rows = new int[0];
  private int count;
  private int from;
  private int features;
  private int partFeatures;
  private float adamStep;

  private final Team.Task pack = this::pack;
  private final Team.Task add = this::add;
  private final Team.Task adamDense = this::adamDense;
  private final Team.Task adamSparse = this::adamSparse;

  /** Dense active rows, moved together so that the product has one unbroken range. */
  private record Packed(Matrix x, Matrix[] deltas) {}

  Updater(Layer layer, Team team, Inputs first, Matrix deltas, float rowLength, float biasRate) {
    this.biasRate = biasRate;
    this.layer = layer;
    this.team = team;
    this.x = first;
    this.deltas = deltas;
    this.deltaViews = layer.viewsOf(deltas);
    this.sliceDeltas = deltaViews;
    this.rowLength = rowLength;
    this.gradients = new Matrix[team.size() * layer.slices.length];
  }

  /** Adds x' delta to the weights, over the first {@code active} of the listed rows. */
  void add(Inputs inputs, int[] activeRows, int active, int threads) {
    for (int i = 0; i < active && biasRate != 1; i++) {
      setBiasInput(inputs, activeRows[i]);
    }
    if (active > 0) {
      begin(inputs, activeRows, active, threads);
      runOverFeatures(layer.rows, threads, add);
    }
  }

  /** The scores are done, so a row's bias input now counts only in the biases' step. */
  private void setBiasInput(Inputs inputs, int row) {
    if (inputs instanceof SparseRows sparse) {
      sparse.values()[sparse.start(row + 1) - 1] = biasRate;
    } else {
      ((Matrix) inputs).set(row, layer.rows - 1, biasRate);
    }
  }

  /** Takes an Adam step with x' delta as the gradient. */
  void adam(Inputs inputs, int[] activeRows, int active, double rate, long taken, int threads) {
    if (active == 0) {
      return;
    }
    adamStep = (float) Rates.adamStep(rate, taken);
    begin(inputs, activeRows, active, threads);
    if (inputs instanceof SparseRows sparse) {
      if (transpose == null) {
        transpose = new SparseTranspose(deltas.rows(), layer.rows);
      }
      x = transpose.apply(sparse, rows, count);
      runOverFeatures(x.rows(), threads, adamSparse);
    } else {
      for (int slice = 0; slice < layer.slices.length; slice++) {
        gradient(0, slice, layer.rows);
      }
      runOverFeatures(layer.rows, threads, adamDense);
    }
  }

  private void begin(Inputs inputs, int[] activeRows, int active, int threads) {
    x = inputs;
    sliceDeltas = deltaViews;
    rows = activeRows;
    count = active;
    from = rows[0];
    if (inputs instanceof Matrix && hasGaps()) {
      if (packed == null) {
        Matrix[] copies = new Matrix[deltaViews.length];
        Arrays.setAll(copies, slice -> Matrix.zeros(deltas.rows(), deltaViews[slice].columns()));
        packed = new Packed(Matrix.zeros(deltas.rows(), layer.rows), copies);
      }
      team.run(threads, layer.slices.length + 1, pack);
      x = packed.x();
      sliceDeltas = packed.deltas();
      from = 0;
    }
  }

  private boolean hasGaps() {
    return rows[count - 1] - rows[0] >= count;
  }

  private void pack(int task, int member) {
    Packed into = Objects.requireNonNull(packed);
    Matrix source = task < deltaViews.length ? deltaViews[task] : (Matrix) x;
    Matrix target = task < deltaViews.length ? into.deltas()[task] : into.x();
    target.setRows(source, rows, count);
  }

  private void runOverFeatures(int total, int threads, Team.Task task) {
    int parts = Maths.ceilDiv(threads, layer.slices.length);
    features = total;
    partFeatures = parts == 1 ? total : LayerStep.share(total, parts);
    team.run(
        threads, layer.slices.length * (parts == 1 ? 1 : Maths.ceilDiv(total, partFeatures)), task);
  }

  private void add(int task, int member) {
    int slice = task % layer.slices.length;
    int first = task / layer.slices.length * partFeatures;
    int end = Math.min(features, first + partFeatures);
    Matrix weights = layer.slices[slice].weights();
    if (x instanceof SparseRows && hasGaps()) {
      for (int i = 0; i < count; i++) {
        KERNELS.update(x, sliceDeltas[slice], weights, rows[i], rows[i] + 1, first, end);
      }
    } else {
      KERNELS.update(x, sliceDeltas[slice], weights, from, from + count, first, end);
    }
  }

  private void adamDense(int task, int member) {
    int slice = task % layer.slices.length;
    int first = task / layer.slices.length * partFeatures;
    int end = Math.min(features, first + partFeatures);
    Matrix gradient = gradient(0, slice, layer.rows);
    for (int block = first; block < end; block += CACHED_FEATURES) {
      int blockEnd = Math.min(end, block + CACHED_FEATURES);
      KERNELS.gradient(x, sliceDeltas[slice], gradient, from, from + count, block, blockEnd);
      for (int feature = block; feature < blockEnd; feature++) {
        adamRow(slice, gradient, feature, feature);
      }
    }
  }

  private void adamSparse(int task, int member) {
    int slice = task % layer.slices.length;
    int first = task / layer.slices.length * partFeatures;
    int end = Math.min(features, first + partFeatures);
    Matrix gradient = gradient(member, slice, CACHED_FEATURES);
    SparseTranspose occurring = Objects.requireNonNull(transpose);
    for (int block = first; block < end; block += CACHED_FEATURES) {
      int blockEnd = Math.min(end, block + CACHED_FEATURES);
      KERNELS.gradient((SparseRows) x, block, blockEnd, sliceDeltas[slice], gradient);
      for (int i = block; i < blockEnd; i++) {
        adamRow(slice, gradient, i - block, occurring.feature(i));
      }
    }
  }

  /** Steps are in units of a row's length, so that one rate suits every scaling. */
  private void adamRow(int slice, Matrix gradient, int gradientRow, int feature) {
    Matrix[] planes = layer.slices[slice].planes();
    float step = feature == layer.rows - 1 ? adamStep * biasRate : adamStep / rowLength;
    KERNELS
        .rows()
        .adam(Rates.ADAM, step, gradient, gradientRow, planes[0], planes[1], planes[2], feature);
  }

  private Matrix gradient(int member, int slice, int height) {
    Matrix gradient = gradients[member * layer.slices.length + slice];
    if (gradient == null) {
      gradient = Matrix.zeros(height, deltaViews[slice].columns());
      gradients[member * layer.slices.length + slice] = gradient;
    }
    return gradient;
  }
}
