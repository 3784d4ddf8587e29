package org.polytron.internal.fit;

import org.polytron.internal.math.Seeds;

/** The uses of randomness in training. Each draws from its own stream of the run's seed. */
public enum Randomness {
  START(1),
  SHUFFLE(2),
  NOISE(3),
  SAMPLE(4),
  SPLIT(5),
  FOLDS(6);

  private final int stream;

  Randomness(int stream) {
    this.stream = stream;
  }

  public long seed(long runSeed) {
    return Seeds.derive(runSeed, stream);
  }

  public long seed(long runSeed, long epoch) {
    return Seeds.derive(seed(runSeed), epoch);
  }
}
