package org.polytron.model;

import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Scoreboard;

/**
 * Builds an {@link Evaluation} from data that comes in pieces. Rows are scored in parallel and
 * summed in order, so the result depends on neither the pieces nor the threads.
 */
public final class Evaluator {
  private final Classifier model;
  private final int threads;
  private final Scoreboard board;

  public Evaluator(Classifier model, int threads) {
    this(model, threads, null);
  }

  /** The same with one of two classes named as the positive one; null leaves that to the model. */
  public Evaluator(Classifier model, int threads, @Nullable String positive) {
    this.model = model;
    this.threads = threads;
    this.board = new Scoreboard(Model.of(model), Model.of(model).positive(positive));
  }

  /** Scores more rows. */
  public Evaluator add(Dataset piece) {
    board.add(model, piece, threads);
    return this;
  }

  /** The evaluation of all rows so far. */
  public Evaluation result() {
    return board.result();
  }
}
