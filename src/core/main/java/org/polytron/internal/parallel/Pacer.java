package org.polytron.internal.parallel;

/**
 * Finds how many threads make a stream of similar steps fastest right now, which on a small problem
 * or a busy machine is one. It times short spells, and now and then tries half or twice as many
 * threads, less often each time that trying does not pay. Only speed may depend on its answer.
 */
public final class Pacer {
  private static final long SPELL_NANOS = 4_000_000;

  /** With one spell in this many at half speed, trying costs under 2%. */
  private static final int LONGEST_WAIT = 32;

  /** More threads must be this much faster to be worth their cores. */
  private static final double MARGIN = 1.05;

  private final int fewest;
  private final int most;
  private int chosen;
  private int current;
  private int patience = 1;
  private int spellsToTrial = 1;
  private boolean tryMore = true;
  private double chosenPace = Double.NaN;

  /** The step after a change wakes threads and moves data between caches, and is not counted. */
  private boolean settling;

  private long nanos;
  private long work;

  /** A pacer that chooses among these numbers of threads. */
  public Pacer(int fewest, int most) {
    this.fewest = fewest;
    this.most = most;
    this.chosen = fewest;
    this.current = fewest;
  }

  /** The number of threads for the next step. */
  public int threads() {
    return current;
  }

  /** Records that a step of {@code units} of work took this long. */
  public void record(long units, long elapsedNanos) {
    if (settling) {
      settling = false;
      return;
    }
    work += units;
    nanos += elapsedNanos;
    if (nanos >= SPELL_NANOS && most > fewest) {
      int before = current;
      endSpell((double) nanos / work);
      settling = current != before;
      work = 0;
      nanos = 0;
    }
  }

  private void endSpell(double pace) {
    if (current != chosen) {
      boolean better = current > chosen ? pace * MARGIN < chosenPace : pace < chosenPace * MARGIN;
      if (better) {
        chosen = current;
        chosenPace = pace;
      } else {
        tryMore = !tryMore;
      }
      patience = better ? 1 : Math.min(2 * patience, LONGEST_WAIT);
      spellsToTrial = patience;
      current = chosen;
      return;
    }
    // A stall comes in few spells, so the pace of the chosen count is a mean over several.
    chosenPace = Double.isNaN(chosenPace) ? pace : (chosenPace + pace) / 2;
    if (--spellsToTrial <= 0) {
      tryMore = chosen == fewest || (tryMore && chosen < most);
      current = tryMore ? Math.min(2 * chosen, most) : Math.max(fewest, Math.ceilDiv(chosen, 2));
    }
  }
}
