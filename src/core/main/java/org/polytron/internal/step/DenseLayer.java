package org.polytron.internal.step;

import java.util.Arrays;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;

/**
 * A layer after the first, in training. Each tile of rows has a gradient of its own, and those are
 * added in the tiles' order.
 */
final class DenseLayer {
  private static final Kernels KERNELS = Kernels.fastest();

  final Parameter parameter;

  /** The weights without the biases, for the way back. */
  final Matrix transposed;

  /** Each tile's. The first becomes the sum. */
  final Matrix[] gradients;

  private final Block[] blocks;

  /** Some of the columns: their rule, each tile's gradient, and their rows of the transpose. */
  private record Block(UpdateRule rule, Matrix[] gradients, Matrix transposed) {}

  DenseLayer(StepSpec spec, int layer, NamedArrays arrays, Pace pace, int tiles) {
    int bias = spec.architecture().rows(layer) - 1;
    int columns = spec.columns(layer);
    this.parameter =
        Parameter.read(
            arrays,
            Parameter.Role.LAYER,
            layer,
            bias + 1,
            columns,
            spec.optimisation().hasMoments());
    this.transposed = Matrix.zeros(columns, bias);
    this.gradients = new Matrix[tiles];
    Arrays.setAll(gradients, tile -> Matrix.zeros(bias + 1, columns));
    float[] ones = new float[bias + 1];
    Arrays.fill(ones, 1);
    // The first layer's inputs have the length 1, and a later one's about half the root of their
    // number.
    double rateFactor = Math.min(1, 2 / Math.sqrt(bias));
    boolean hidden = layer + 1 < spec.architecture().layers();
    Slices cut = new Slices(columns, Slices.USUAL_WIDTH);
    this.blocks = new Block[cut.count()];
    for (int b = 0; b < blocks.length; b++) {
      int block = b;
      Matrix[] views = new Matrix[tiles];
      for (int tile = 0; tile < tiles; tile++) {
        views[tile] = cut.view(gradients[tile], b);
      }
      blocks[b] =
          new Block(
              new UpdateRule(
                  parameter.map(whole -> cut.view(whole, block)),
                  views[0],
                  ones,
                  bias,
                  rateFactor,
                  hidden ? 1 : 0,
                  spec.optimisation(),
                  pace),
              views,
              transposed.rowView(cut.from(b), cut.to(b)));
    }
    transposed.setTransposed(parameter.values());
  }

  /** The tasks of an update. */
  int blocks() {
    return blocks.length;
  }

  /** Moves one block by the gradients of the first tiles. */
  void update(int b, int tiles) {
    Block block = blocks[b];
    UpdateRule rule = block.rule;
    int rows = rule.values.rows();
    for (int tile = 1; tile < tiles; tile++) {
      KERNELS.rows().combine(1, block.gradients[tile], 1, rule.gradient, 0, rows);
    }
    rule.descend(0, rows);
    rule.correlate(0, 0, rows);
    rule.solve();
    rule.move(0, rows);
    block.transposed.setTransposed(rule.values);
  }
}
