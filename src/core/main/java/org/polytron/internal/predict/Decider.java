package org.polytron.internal.predict;

import org.polytron.kernel.Inputs;
import org.polytron.kernel.Matrix;

/** Turns a row's scores z, for the inputs x, into a class. An instance belongs to one thread. */
interface Decider {
  /** Writes each class's score, and returns the best class, or -1 if the scores are not finite. */
  int classScores(Inputs x, Matrix z, int row, float[] out);

  /** The same class, where the scores are not wanted. */
  default int bestClass(Inputs x, Matrix z, int row, float[] scratch) {
    return classScores(x, z, row, scratch);
  }

  /** The first class with the lowest score, or -1 if that is not finite. */
  static int lowest(float[] scores, int classes) {
    int best = 0;
    for (int k = 1; k < classes; k++) {
      best = scores[k] < scores[best] ? k : best;
    }
    return Float.isFinite(scores[best]) ? best : -1;
  }
}
