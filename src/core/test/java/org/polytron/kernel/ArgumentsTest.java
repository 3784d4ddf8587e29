package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** A bad call names the argument, what is allowed and what came, and writes nothing. */
class ArgumentsTest {
  private final Kernels kernels = Kernels.fastest();
  private final Samples samples = new Samples(1);
  private final Matrix x = samples.matrix(2, 3, 1, 1);
  private final Matrix w = samples.matrix(3, 4, 1, 1);
  private final Matrix z = samples.matrix(2, 4, 1, 1);

  @Test
  void products() {
    Matrix square = Matrix.zeros(3, 3);
    refuses("(one a feature): expected 3, found 2", () -> kernels.scores(x, z.copy(), z, 0, 2));
    refuses("(one a neuron): expected 3, found 4", () -> kernels.scores(x, square, z, 0, 2));
    refuses(
        "rows: expected a range within 0 to 2, found 0 to 3", () -> kernels.scores(x, w, z, 0, 3));
    refuses(
        "rows: expected a range within 0 to 2, found 2 to 1",
        () -> kernels.update(x, z, w, 2, 1, 0, 3));
    refuses(
        "features: expected a range within 0 to 3, found -1",
        () -> kernels.gradient(x, z, w, 0, 2, -1, 3));
    refuses(
        "features: expected a range", () -> kernels.addScores(SparseRows.of(x), w, z, 0, 2, 0, 4));
    refuses("an array of its own", () -> kernels.scores(x, square, x, 0, 2));
    refuses("an array of its own", () -> kernels.scores(x, square, square.columnView(0, 3), 0, 2));
    refuses(
        "rows of delta: expected 3, found 2", () -> kernels.gradient(SparseRows.of(x), 0, 2, z, w));
  }

  @Test
  void softmax() {
    ClassSoftmax softmax = kernels.softmax(NeuronLayout.of(1, 3));
    float[] two = {1, 1};
    refuses(
        "class: expected 0 to 1, found 2",
        () -> softmax.gradient(z, new int[] {0, 2}, two, two, 0, 2));
    refuses(
        "rows: expected a range within 0 to 1",
        () -> softmax.gradient(z, new int[2], two, new float[1], 0, 2));
    refuses("sharpness", () -> softmax.gradient(z, Float.NaN, new int[2], two, 0, two, 0, 2));
    refuses("columns of the scores: expected 4, found 3", () -> softmax.loss(x, 0, 0));
    refuses("class: expected 0 to 1, found -1", () -> softmax.paperLoss(z, 0, -1));
    refuses("classes", () -> softmax.probabilities(z, 0, new float[1]));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> softmax.winner(z, 2));
  }

  @Test
  void rowKernels() {
    RowKernels rows = kernels.rows();
    Adam adam = new Adam(0.9f, 0.99f, 1e-8f);
    refuses(
        "padded length: expected 16, found 4", () -> rows.affine(z, 0, new float[4], new float[4]));
    refuses("length of shift", () -> rows.affine(z, 0, new float[0], new float[16]));
    refuses(
        "columns: expected a range within 0 to 16", () -> rows.addNoise(z, 0, 1, new float[32]));
    refuses("columns of g", () -> rows.adam(adam, 1, x, 0, w, w.copy(), w.copy(), 0));
    refuses("moments", () -> rows.adam(adam, 1, z, 0, w, Matrix.zeros(3, 17), w.copy(), 0));
    refuses("betas in [0, 1)", () -> new Adam(1, 0.5f, 1e-8f));
  }

  @Test
  void shapes() {
    refuses("found 100000 x 100000", () -> Matrix.zeros(100_000, 100_000));
    refuses("found 1 x 2147483647", () -> Matrix.zeros(1, Integer.MAX_VALUE));
    refuses("length of the row: expected 1, found 2", () -> Matrix.of(new float[1], new float[2]));
    refuses("multiples of 16", () -> w.columnView(1, 4));
    refuses("found 0 for class 1", () -> NeuronLayout.of(2, 0));
    refuses("in all", () -> NeuronLayout.of(1, Integer.MAX_VALUE));
    refuses(
        "index: expected more than 1, found 1",
        () -> new SparseRows(3).add(new int[] {1, 1}, new float[2]));
    refuses(
        "index: expected 0 to 2, found 3",
        () -> new SparseRows(3).add(new int[] {3}, new float[1]));
  }

  private void refuses(String message, ThrowingCallable call) {
    Matrix[] before = {x.copy(), w.copy(), z.copy()};
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    assertThat(new Matrix[] {x, w, z}).isEqualTo(before);
  }
}
