package org.polytron.model;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.encode.RowLoader;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.math.Maths;
import org.polytron.internal.parallel.Team;
import org.polytron.kernel.NeuronLayout;
import org.polytron.train.InvalidSettingException;

/**
 * A trained model. It is immutable, and any number of threads may share it. Rows are given as they
 * were for training, unscaled. Predicting one row allocates nothing beyond the result.
 */
public sealed class Classifier permits ProbabilisticClassifier {
  /** Below this many multiply-adds, starting threads costs more than it saves. */
  private static final double PARALLEL_WORK = 5e7;

  /** A class and its {@link #classScores score}. */
  public record Candidate(String label, float score) {}

  private final ModelParts parts;
  private final RowLoader loader;
  private final ThreadLocal<Scorer> rowScorers;
  private final ThreadLocal<Scorer> batchScorers;

  Classifier(ModelParts given) {
    ModelParts own = given.copy();
    this.parts = own;
    this.loader = new RowLoader(own.scaling());
    this.rowScorers = ThreadLocal.withInitial(() -> new Scorer(own, 1));
    this.batchScorers = ThreadLocal.withInitial(() -> new Scorer(own, Scorer.batchRows(own)));
  }

  /** The model with a copy of these parts; a {@link ProbabilisticClassifier} for CCE and CE. */
  public static Classifier of(ModelParts parts) {
    return parts.method().hasProbabilities()
        ? new ProbabilisticClassifier(parts)
        : new Classifier(parts);
  }

  /** A copy of all that the model consists of, weights included. */
  public final ModelParts parts() {
    return parts.copy();
  }

  public final Method method() {
    return parts.method();
  }

  /** The name of each class. */
  public final List<String> labels() {
    return parts.labels();
  }

  public final Schema schema() {
    return parts.schema();
  }

  public final Scaling scaling() {
    return parts.scaling();
  }

  public final NeuronLayout layout() {
    return parts.layout();
  }

  /** How the model was trained. */
  public final Map<String, String> provenance() {
    return parts.provenance();
  }

  public final String predict(float[] row) {
    return labels().get(scored(row).predictedClass(0));
  }

  /** The same for a row whose columns may have large offsets, which then cost no precision. */
  public final String predict(double[] row) {
    return labels().get(scored(row).predictedClass(0));
  }

  /** The same for a sparse row. Its indices ascend and count from 0; unknown ones are ignored. */
  public final String predict(int[] indices, float[] values) {
    return labels().get(scored(indices, values).predictedClass(0));
  }

  /** The label of each row, on the calling thread. */
  public final String[] predict(float[][] rows) {
    String[] predicted = new String[rows.length];
    Scorer scorer = batchScorers.get();
    int step = Scorer.batchRows(parts);
    for (int first = 0; first < rows.length; first += step) {
      loader.load(scorer.batch, rows, first, Math.min(step, rows.length - first));
      label(scorer.score(parts.weights(), first), predicted);
    }
    return predicted;
  }

  /** The label of each row, on all cores. */
  public final String[] predict(Dataset data) {
    String[] predicted = new String[Math.toIntExact(data.rows())];
    scan(data, Team.allCores(), scorer -> label(scorer, predicted));
    return predicted;
  }

  /**
   * A score for each class. For CCE and CE it is the probability. For AAMSE it is the mean squared
   * reconstruction error and for LVQ the squared distance to the nearest prototype: lower is
   * better.
   */
  public final float[] classScores(float[] row) {
    return classScores(scored(row));
  }

  /** The same for a row of doubles. */
  public final float[] classScores(double[] row) {
    return classScores(scored(row));
  }

  /** The same for a sparse row. */
  public final float[] classScores(int[] indices, float[] values) {
    return classScores(scored(indices, values));
  }

  /** The raw score of each neuron. */
  public final float[] neuronScores(float[] row) {
    return scored(row).neuronScores(0);
  }

  /** The k best classes for a row, or all if there are fewer, best first. */
  public final List<Candidate> top(float[] row, int k) {
    return rank(classScores(row), k);
  }

  /** The k best classes for some {@link #classScores class scores}, best first. */
  public final List<Candidate> rank(float[] classScores, int k) {
    if (k < 1) {
      throw new InvalidSettingException("k: expected 1 or more, found " + k);
    }
    float sign = method().hasProbabilities() ? -1 : 1;
    return IntStream.range(0, labels().size())
        .boxed()
        .sorted(Comparator.comparingDouble(c -> sign * classScores[c]))
        .limit(k)
        .map(c -> new Candidate(labels().get(c), classScores[c]))
        .toList();
  }

  /** Scores the model on labelled data, on all cores. */
  public final Evaluation evaluate(Dataset data) {
    return new Evaluator(this, Team.allCores()).add(data).result();
  }

  /**
   * Scores every row, and hands each batch to the visitor. With one thread the batches come in
   * order; with more, the visitor is called concurrently.
   */
  public final void scan(Dataset data, int threads, Consumer<Scorer> visitor) {
    schema().checkAccepts(data.schema());
    ScaledData source = new ScaledData(data, scaling());
    int step = (int) Maths.clamp(data.rows(), 1, Scorer.batchRows(parts));
    double work = (double) data.rows() * layout().neurons() * Math.min(data.features() + 16, 1000);
    try (Team team = new Team(work < PARALLEL_WORK ? Math.min(1, threads) : threads)) {
      @Nullable Scorer[] scorers = new Scorer[team.size()];
      team.run(
          Math.toIntExact(Maths.ceilDiv(data.rows(), step)),
          (index, member) -> {
            Scorer scorer = scorers[member] == null ? new Scorer(parts, step) : scorers[member];
            scorers[member] = scorer;
            long first = (long) index * step;
            source.load(scorer.batch, first, (int) Math.min(step, data.rows() - first));
            visitor.accept(scorer.score(parts.weights(), first));
          });
    }
  }

  private void label(Scorer scorer, String[] predicted) {
    for (int row = 0; row < scorer.size(); row++) {
      predicted[(int) scorer.firstRow() + row] = labels().get(scorer.predictedClass(row));
    }
  }

  private float[] classScores(Scorer scorer) {
    float[] scores = new float[labels().size()];
    scorer.classScores(0, scores);
    return scores;
  }

  private Scorer scored(float[] row) {
    Scorer scorer = rowScorers.get();
    loader.load(scorer.batch, row);
    return scorer.score(parts.weights(), 0);
  }

  private Scorer scored(double[] row) {
    Scorer scorer = rowScorers.get();
    loader.load(scorer.batch, row);
    return scorer.score(parts.weights(), 0);
  }

  private Scorer scored(int[] indices, float[] values) {
    Scorer scorer = rowScorers.get();
    loader.load(scorer.batch, indices, values);
    return scorer.score(parts.weights(), 0);
  }

  @Override
  public final String toString() {
    return method()
        + "["
        + scaling().features()
        + " features, "
        + labels().size()
        + " classes, "
        + layout().neurons()
        + " neurons]";
  }
}
