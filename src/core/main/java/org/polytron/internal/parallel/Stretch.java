package org.polytron.internal.parallel;

/**
 * How much work to do before looking up, to report progress or to see whether the job is cancelled.
 * It follows the clock, so only speed may depend on it.
 */
public final class Stretch {
  private static final long NANOS = 20_000_000;

  private final long most;
  private long size = 1;

  public Stretch(long most) {
    this.most = Math.max(1, most);
  }

  public long size() {
    return size;
  }

  /** Records how long a stretch of the present size took. */
  public void took(long nanos) {
    size = Math.clamp(nanos < NANOS ? 4 * size : size / 2, 1, most);
  }
}
