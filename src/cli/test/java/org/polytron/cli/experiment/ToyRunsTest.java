package org.polytron.cli.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.polytron.cli.experiment.ToyRuns.Variant;
import org.polytron.internal.predict.Model;
import org.polytron.kernel.Matrix;

/** The claims of both papers about their toy problems. */
class ToyRunsTest {
  @Test
  void cceSolvesAllThree() {
    assertThat(ToyRuns.cce(Toy.XOR).solved()).isEqualTo(1);
    assertThat(ToyRuns.cce(Toy.MS81).solved()).isEqualTo(1);
    assertThat(ToyRuns.cce(Toy.PARITY).solved()).isGreaterThanOrEqualTo(0.93);
  }

  @Test
  void aamseSolvesTheFirstTwoAndIsAtChanceOnParity() {
    assertThat(ToyRuns.aamse(Toy.XOR, Variant.PAPER).solved()).isEqualTo(1);
    assertThat(ToyRuns.aamse(Toy.MS81, Variant.PAPER).solved()).isEqualTo(1);
    assertThat(ToyRuns.aamse(Toy.PARITY, Variant.PAPER).error()).isEqualTo(0.5);
  }

  @Test
  void divaSolvesTheFirstTwo() {
    assertThat(ToyRuns.diva(Toy.XOR).solved()).isEqualTo(1);
    assertThat(ToyRuns.diva(Toy.MS81).solved()).isEqualTo(1);
  }

  @Test
  void aamseLearnsTheSignsThatItsPaperReports() {
    for (Toy toy : Toy.values()) {
      Matrix weights = weights(toy);
      for (int neuron = 0; neuron < weights.columns(); neuron++) {
        assertThat(weights.get(neuron % (weights.rows() - 1), neuron)).isPositive();
      }
    }
    Matrix xor = weights(Toy.XOR);
    assertThat(new Float[] {xor.get(0, 1), xor.get(1, 0)}).allMatch(w -> w > 0);
    assertThat(new Float[] {xor.get(0, 3), xor.get(1, 2)}).allMatch(w -> w < 0);
    Matrix ms81 = weights(Toy.MS81);
    assertThat(new Float[] {ms81.get(0, 2), ms81.get(2, 0), ms81.get(1, 5), ms81.get(2, 4)})
        .allMatch(w -> w < 0);
    // The remaining input's bias takes the sign of its mean, which is negative only in class 1.
    assertThat(ms81.get(3, 1)).isNegative();
    assertThat(ms81.get(3, 3)).isPositive();
  }

  private static Matrix weights(Toy toy) {
    return Model.of(ToyRuns.aamse(toy, Variant.PAPER).model()).lead().layers().get(0);
  }
}
