package org.polytron.internal.predict;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Decimals;
import org.polytron.kernel.ClassSoftmax;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.RowKernels;
import org.polytron.model.Classifier;

/**
 * A model's answers for one batch of rows, which {@link #scan} hands out. It belongs to one thread
 * and is reused for the next batch. Rows count from 0 within the batch.
 */
public final class Scorer {
  /** The floats of scores that stay in the second-level cache beside the weights. */
  private static final int SCORE_FLOATS = 1 << 15;

  /** Below this many multiply-adds, starting threads costs more than it saves. */
  private static final double PARALLEL_WORK = 5e7;

  /** What a caller will ask for. */
  public enum Wanted {
    /** Only {@link #predictedClass}, for which members may be left out. */
    CLASSES,
    SCORES
  }

  /** What one member needs to score a batch. */
  record Part(Batch batch, Forward forward, Decider decider, float share) {
    ClassSoftmax softmax() {
      return ((MostProbable) decider).softmax();
    }

    void addShare(float[] probabilities, float[] sums) {
      for (int k = 0; k < probabilities.length; k++) {
        sums[k] += share * probabilities[k];
      }
    }
  }

  /** One for each of the model's encodings. */
  final Batch[] batches;

  /** Room for a row of cells by name. */
  final CellRow cells = new CellRow(new Decimals('.'));

  final Part[] parts;
  private final float[] scratch;
  private final float[] mean;
  private final int capacity;
  private @Nullable Vote vote;
  private boolean voted;
  private long firstRow;

  Scorer(Model model, int capacity) {
    this.capacity = capacity;
    this.batches = new Batch[model.encoder().encodings().size()];
    Arrays.setAll(batches, e -> new Batch(model.encoder().encodings().get(e), capacity));
    this.parts = new Part[model.members().size()];
    for (int m = 0; m < parts.length; m++) {
      Member member = model.members().get(m);
      parts[m] =
          new Part(
              batches[member.design().encoding()],
              new Forward(member.layers(), capacity),
              model.rule().decider(member.layout()),
              member.design().share());
    }
    this.scratch = new float[model.labels().size()];
    this.mean = new float[scratch.length];
  }

  /** The rows to score at once: a multiple of every tile's height. */
  static int batchRows(Model model) {
    return Math.clamp(SCORE_FLOATS / outputs(model) / 24, 1, 10) * 24;
  }

  private static int outputs(Model model) {
    int outputs = 0;
    for (Member member : model.members()) {
      for (Matrix layer : member.layers()) {
        outputs += layer.columns();
      }
    }
    return outputs;
  }

  /**
   * Scores every row, and hands each batch to the visitor. With one thread the batches come in
   * order; with more, the visitor is called concurrently.
   *
   * @param sources the same rows, through each of the model's encodings
   * @param scorers a place for each thread's. They may be left from a model with the same shapes
   *     and shares
   */
  public static void scan(
      Model model,
      List<EncodedData> sources,
      Wanted wanted,
      @Nullable Scorer[] scorers,
      Consumer<Scorer> visitor) {
    Dataset data = sources.get(0).data();
    int step = Math.clamp(data.rows(), 1, batchRows(model));
    double work = (double) data.rows() * outputs(model) * Math.min(data.features() + 16, 1000);
    try (Team team = new Team(work < PARALLEL_WORK ? 1 : scorers.length)) {
      team.run(
          Math.toIntExact(Math.ceilDiv(data.rows(), step)),
          (index, member) -> {
            Scorer old = scorers[member];
            Scorer scorer = old != null && old.capacity >= step ? old : new Scorer(model, step);
            scorers[member] = scorer;
            long first = (long) index * step;
            for (int e = 0; e < sources.size(); e++) {
              sources
                  .get(e)
                  .load(scorer.batches[e], first, (int) Math.min(step, data.rows() - first));
            }
            visitor.accept(scorer.forward(model, first, wanted));
          });
    }
  }

  /** Scores rows that have been scaled into the batches. */
  Scorer score(Model model, long first, Wanted wanted) {
    for (Batch batch : batches) {
      batch.encode();
    }
    return forward(model, first, wanted);
  }

  /** A thread may outlive a model, so its scorer keeps no weights. */
  private Scorer forward(Model model, long first, Wanted wanted) {
    firstRow = first;
    voted = wanted == Wanted.CLASSES && parts.length > 1;
    if (voted) {
      vote = vote == null ? new Vote(model, capacity) : vote;
      vote.hold(model, parts, size());
      return this;
    }
    for (int m = 0; m < parts.length; m++) {
      parts[m].forward.run(parts[m].batch.encoded(), model.members().get(m).layers(), size());
    }
    return this;
  }

  /** The number, in the data, of this batch's row 0. */
  public long firstRow() {
    return firstRow;
  }

  public int size() {
    return batches[0].size();
  }

  /** The class that the data gives a row. */
  public int actualClass(int row) {
    return batches[0].classes()[row];
  }

  /** The weight that the data gives a row. */
  public float weight(int row) {
    return batches[0].weights()[row];
  }

  /** The predicted class, as a place in the model's labels. */
  public int predictedClass(int row) {
    if (voted && vote != null) {
      return checked(vote.classes[Objects.checkIndex(row, size())], row);
    }
    Part only = parts[0];
    return parts.length > 1
        ? classScores(row, mean)
        : checked(
            only.decider.bestClass(
                only.batch.inputs(),
                only.forward.result(),
                Objects.checkIndex(row, size()),
                scratch),
            row);
  }

  /**
   * Writes the row's {@link Classifier#classScores class scores}, and returns its predicted class.
   */
  public int classScores(int row, float[] out) {
    Objects.checkIndex(row, size());
    if (parts.length == 1) {
      return classScores(parts[0], row, out);
    }
    Arrays.fill(out, 0, scratch.length, 0f);
    for (Part part : parts) {
      classScores(part, row, scratch);
      part.addShare(scratch, out);
    }
    int best = 0;
    for (int k = 0; k < scratch.length; k++) {
      // The shares total 1 only to rounding.
      out[k] = Math.min(out[k], 1);
      best = out[k] > out[best] ? k : best;
    }
    return best;
  }

  private int classScores(Part part, int row, float[] out) {
    return checked(
        part.decider.classScores(part.batch.inputs(), part.forward.result(), row, out), row);
  }

  /** The leading member's neuron that scores highest. */
  public int winner(int row) {
    Matrix scores = parts[0].forward.result();
    int best = 0;
    for (int n = 1; n < scores.columns(); n++) {
      best = scores.get(row, n) > scores.get(row, best) ? n : best;
    }
    return best;
  }

  /** The raw score of each neuron, member by member. */
  public float[] neuronScores(int row) {
    float[] scores = new float[0];
    for (Part part : parts) {
      int at = scores.length;
      scores = Arrays.copyOf(scores, at + part.forward.result().columns());
      part.forward.result().copyRow(Objects.checkIndex(row, size()), scores, at);
    }
    return scores;
  }

  /** Minus the log of a class's probability, for a row whose class scores are given. */
  public float loss(int row, int trueClass, float[] probabilities) {
    if (parts.length > 1 && probabilities[trueClass] > 1e-20f) {
      return RowKernels.log1p((1 - probabilities[trueClass]) / probabilities[trueClass]);
    }
    // A member's own loss stays exact where its probability has become 0. The least one decides.
    float least = Float.POSITIVE_INFINITY;
    for (Part part : parts) {
      least =
          Math.min(
              least,
              part.softmax().loss(part.forward.result(), row, trueClass)
                  + RowKernels.log1p(1 / part.share - 1));
    }
    return least;
  }

  /** The leading member's loss for each row, of the given classes, with its scores multiplied. */
  public void losses(float sharpness, int[] classes, float[] losses) {
    parts[0].softmax().losses(parts[0].forward.result(), sharpness, classes, losses, 0, size());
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
