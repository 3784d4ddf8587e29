package org.polytron.internal.net;

import java.util.Arrays;
import java.util.Objects;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.math.Maths;
import org.polytron.kernel.Kernels;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;

/**
 * A model's answers for one batch of rows, which {@link Predictor#scan} hands out. It belongs to
 * one thread and is reused for the next batch. Rows count from 0 within the batch.
 */
public final class Scorer {
  /** The floats of scores that stay in the second-level cache beside the weights. */
  private static final int SCORE_FLOATS = 1 << 15;

  /** One for each of the model's encodings. */
  final Batch[] batches;

  private final Batch batch;
  private final Decider decider;
  private final Matrix scores;
  private final float[] scratch;
  private long firstRow;

  Scorer(Model model, int capacity) {
    this.batches = new Batch[model.encoder().encodings().size()];
    Arrays.setAll(batches, e -> new Batch(model.encoder().encodings().get(e).scaling(), capacity));
    this.batch = batches[model.lead().design().encoding()];
    this.decider = model.rule().decider(model.lead().layout());
    this.scores = Matrix.zeros(capacity, model.neurons());
    this.scratch = new float[model.labels().size()];
  }

  /** The rows to score at once: a multiple of every tile's height. */
  static int batchRows(Model model) {
    return Maths.clamp(SCORE_FLOATS / model.neurons() / 24, 1, 10) * 24;
  }

  /** Scores the loaded rows. A thread may outlive a model, so its scorer keeps no weights. */
  Scorer score(Model model, long first) {
    firstRow = first;
    Kernels.fastest().scores(batch.inputs(), model.lead().layers().get(0), scores, 0, size());
    return this;
  }

  /** The number, in the data, of this batch's row 0. */
  public long firstRow() {
    return firstRow;
  }

  public int size() {
    return batch.size();
  }

  /** The class that the data gives a row. */
  public int actualClass(int row) {
    return batch.classes()[row];
  }

  /** The predicted class, as a place in the model's labels. */
  public int predictedClass(int row) {
    return checked(
        decider.bestClass(batch.inputs(), scores, Objects.checkIndex(row, size()), scratch), row);
  }

  /**
   * Writes the row's {@link Classifier#classScores class scores}, and returns its predicted class.
   */
  public int classScores(int row, float[] out) {
    return checked(
        decider.classScores(batch.inputs(), scores, Objects.checkIndex(row, size()), out), row);
  }

  /** The raw score of each neuron. */
  public float[] neuronScores(int row) {
    return scores.row(Objects.checkIndex(row, size()));
  }

  /** The loss L of a row of the given class, for a model that has probabilities. */
  public float loss(int row, int trueClass) {
    return ((MostProbable) decider).softmax().loss(scores, row, trueClass);
  }

  private int checked(int best, int row) {
    if (best < 0) {
      throw new InvalidDataException(
          "row "
              + (firstRow + row + 1)
              + " has a value that is infinite, or so far outside the training data that its scores overflow");
    }
    return best;
  }
}
