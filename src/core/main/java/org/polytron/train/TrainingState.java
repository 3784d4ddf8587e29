package org.polytron.train;

import java.util.List;
import org.polytron.internal.fit.RunState;

/**
 * All that a run needs, besides its data, to go on to the same bits. A {@link TrainingListener} can
 * take one, and the trainer of its method resumes from it.
 */
public sealed interface TrainingState permits RunState {
  /** The share of the planned steps that have been taken. */
  double done();

  /** The finished epochs. */
  List<Epoch> history();
}
