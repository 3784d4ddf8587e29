package org.polytron.internal.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class BlendTest {
  private static final float RIGHT = 0.01f;
  private static final float WRONG = 5;
  private static final float[] WEIGHTS = {1, 1, 1, 1};

  @Test
  void candidatesThatErrOnDifferentRowsShareByHowOftenEachIsRight() {
    float[][] losses = {{RIGHT, RIGHT, RIGHT, WRONG}, {WRONG, WRONG, WRONG, RIGHT}};
    assertThat(new Blend(losses, WEIGHTS).shares())
        .containsExactly(new double[] {0.75, 0.25}, within(0.01));
  }

  @Test
  void theFirstStandsAloneWhereItIsAsGood() {
    float[] same = {RIGHT, 1, RIGHT, WRONG};
    assertThat(new Blend(new float[][] {same, same, same}, WEIGHTS).shares())
        .containsExactly(1, 0, 0);
  }

  @Test
  void aWorseCandidateIsDropped() {
    float[][] losses = {{1, 1, 1, 1}, {0.5f, 0.5f, 0.5f, 0.5f}};
    assertThat(new Blend(losses, WEIGHTS).shares()).containsExactly(0, 1);
  }
}
