package org.polytron.internal.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** The times are made up: a function gives a step's cost on so many threads, in milliseconds. */
class PacerTest {
  private static final int STEPS = 20_000;

  @Test
  void usesEveryThreadThatPays() {
    assertThat(meanCost(new Pacer(1, 2), threads -> 1.0 / threads)).isLessThan(1.05 / 2);
    assertThat(meanCost(new Pacer(1, 24), threads -> 4.0 / threads)).isLessThan(1.1 * 4 / 24);
  }

  @Test
  void losesUnder5PercentWhereThreadsOnlyCost() {
    for (double penalty : new double[] {1.02, 1.5, 3, 10}) {
      assertThat(meanCost(new Pacer(1, 8), threads -> threads == 1 ? 0.2 : 0.2 * penalty))
          .isLessThan(0.2 * 1.05);
    }
  }

  @Test
  void settlesBetweenTheExtremes() {
    assertThat(meanCost(new Pacer(1, 64), threads -> 1.0 / threads + threads / 64.0))
        .isLessThan(0.25 * 1.05);
  }

  @Test
  void followsAMachineThatTurnsBusyAndFreeAgain() {
    Pacer pacer = new Pacer(1, 4);
    meanCost(pacer, threads -> 1.0 / threads);
    assertThat(meanCost(pacer, threads -> threads)).isLessThan(1.05);
    assertThat(meanCost(pacer, threads -> 1.0 / threads)).isLessThan(1.1 / 4);
  }

  @Test
  void neverAsksForMoreThanItMay() {
    for (int most : new int[] {1, 3}) {
      assertThat(
              meanCost(
                  new Pacer(1, most),
                  threads -> threads >= 1 && threads <= most ? 1.0 / threads : Double.NaN))
          .isFinite();
    }
  }

  private static double meanCost(Pacer pacer, IntToDoubleFunction millis) {
    double total = 0;
    for (int step = 0; step < STEPS; step++) {
      double cost = millis.applyAsDouble(pacer.threads());
      pacer.record(1, (long) (cost * 1e6));
      total += cost;
    }
    return total / STEPS;
  }
}
