package org.polytron.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LaneLayerTest {
  static LongStream seeds() {
    return LongStream.range(0, 100);
  }

  @BeforeEach
  void needsVectors() {
    Assumptions.assumeTrue(
        LaneLayer.suits(NeuronLayout.of(1, 1), 1, 32), "these are the scalar kernels");
  }

  /** Large weights put some rows' classes far behind. */
  @ParameterizedTest
  @MethodSource("seeds")
  void stepsGiveTheBitsOfTheScalarReference(long seed) {
    Samples samples = new Samples(seed);
    NeuronLayout layout = samples.layout(samples.oneOf(2, 5, 12, 16, 17, 49, 240));
    int inputs = samples.oneOf(1, 4, 8, 9, 17, 32, 33, 65, 96);
    int rows = samples.oneOf(1, 16, 31, 33, 70);
    Matrix x = samples.matrix(rows, inputs, 1, 0.9);
    Matrix w = samples.matrix(inputs, layout.neurons(), samples.oneOf(1, 3, 40), 1);
    int[] classes = samples.random.ints(rows, 0, layout.classes()).toArray();
    float[] factors = samples.matrix(1, rows, 0.1f, 0.9).row(0);
    float sharpness = samples.random.nextFloat(0.1f, 2);
    LaneLayer lanes = new LaneLayer(layout, inputs);
    lanes.load(w);
    for (int[] range : List.of(new int[] {0, rows}, samples.range(rows), samples.range(rows))) {
      Matrix z = Matrix.zeros(rows, layout.neurons());
      float[] expected = new float[rows];
      Kernels.reference().scores(x, w, z, range[0], range[1]);
      Kernels.reference()
          .softmax(layout)
          .gradient(z, sharpness, classes, factors, 0, expected, range[0], range[1]);
      Kernels.reference().update(x, z, w, range[0], range[1], 0, inputs);

      float[] losses = new float[rows];
      Matrix found = Matrix.zeros(inputs, layout.neurons());
      lanes.step(x, sharpness, classes, factors, losses, range[0], range[1]);
      lanes.store(found);
      assertThat(losses).isEqualTo(expected);
      assertThat(found).isEqualTo(w);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aValueThatIsNotFiniteSpoilsOnlyItsOwnRowsLoss(long seed) {
    Samples samples = new Samples(seed);
    Matrix x = samples.matrix(20, 3, 1, 1);
    int spoilt = samples.random.nextInt(20);
    x.set(spoilt, 1, samples.random.nextBoolean() ? Float.NaN : Float.POSITIVE_INFINITY);
    LaneLayer lanes = new LaneLayer(NeuronLayout.of(2, 3), 3);
    lanes.load(samples.matrix(3, 5, 1, 1));
    float[] losses = new float[20];
    lanes.step(x, 1, new int[20], Samples.ones(20), losses, 0, 20);
    for (int row = 0; row < 20; row++) {
      assertThat(Float.isFinite(losses[row])).isEqualTo(row != spoilt);
    }
  }
}
