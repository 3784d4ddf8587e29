package org.polytron.train;

/** The rule of LVQ's second phase. */
public enum FineTuning {
  /** The nearest prototype moves towards a row of its class, and away from any other. */
  LVQ1,
  /**
   * The two nearest move: apart along a border that the row lies near, or both a little towards a
   * row of their class. Where classes overlap, this drives no prototype out of the data as LVQ1
   * does.
   */
  LVQ3
}
