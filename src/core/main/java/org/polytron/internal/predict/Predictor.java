package org.polytron.internal.predict;

import static org.polytron.internal.predict.Scorer.Wanted.CLASSES;
import static org.polytron.internal.predict.Scorer.Wanted.SCORES;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.cells.MapRows;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.RowLoader;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.rows.FeatureGroups;
import org.polytron.internal.setting.Candidate;
import org.polytron.model.Classifier;
import org.polytron.model.Explanation;
import org.polytron.model.Method;
import org.polytron.model.Prediction;
import org.polytron.model.ProbabilisticClassifier;
import org.polytron.train.InvalidSettingException;

/** Predicts from a {@link Model}, with scratch space for each thread. */
public sealed class Predictor implements Classifier {
  /** A predictor whose class scores are probabilities. */
  public static final class Probabilistic extends Predictor implements ProbabilisticClassifier {
    Probabilistic(Model model) {
      super(model);
    }
  }

  private final Model model;
  private final FeatureGroups groups;
  private final Map<String, Integer> places = new LinkedHashMap<>();
  private final RowLoader[] loaders;
  private final ThreadLocal<Scorer> rowScorers;
  private final ThreadLocal<Scorer> batchScorers;
  private volatile @Nullable MapRows mapRows;
  private volatile @Nullable Explainer explainer;

  Predictor(Model model) {
    this.model = model;
    this.groups = new FeatureGroups(model.encoder().schema());
    for (String label : model.labels()) {
      places.put(label, places.size());
    }
    this.loaders = new RowLoader[model.encoder().encodings().size()];
    Arrays.setAll(loaders, e -> new RowLoader(model.encoder().encodings().get(e).scaling()));
    this.rowScorers = ThreadLocal.withInitial(() -> new Scorer(model, 1));
    this.batchScorers = ThreadLocal.withInitial(() -> new Scorer(model, Scorer.batchRows(model)));
  }

  public static Predictor of(Classifier classifier) {
    return (Predictor) classifier;
  }

  public Model model() {
    return model;
  }

  public FeatureGroups groups() {
    return groups;
  }

  @Override
  public Method method() {
    return model.rule().method();
  }

  @Override
  public List<String> labels() {
    return model.labels();
  }

  @Override
  public Schema schema() {
    return model.encoder().schema();
  }

  @Override
  public Map<String, String> provenance() {
    return model.provenance();
  }

  @Override
  public String predict(float[] row) {
    return labels().get(scored(row, CLASSES).predictedClass(0));
  }

  @Override
  public String predict(double[] row) {
    return labels().get(scored(row, CLASSES).predictedClass(0));
  }

  @Override
  public String predict(int[] indices, float[] values) {
    return labels().get(scored(indices, values, CLASSES).predictedClass(0));
  }

  @Override
  public String[] predict(float[][] rows) {
    String[] predicted = new String[rows.length];
    scan(rows, CLASSES, scorer -> label(scorer, predicted));
    return predicted;
  }

  private void scan(float[][] rows, Scorer.Wanted wanted, Consumer<Scorer> visitor) {
    Scorer scorer = batchScorers.get();
    int step = Scorer.batchRows(model);
    for (int first = 0; first < rows.length; first += step) {
      for (int e = 0; e < loaders.length; e++) {
        loaders[e].load(scorer.batches[e], rows, first, Math.min(step, rows.length - first));
      }
      visitor.accept(scorer.score(model, first, wanted));
    }
  }

  @Override
  public float[][] classScores(float[][] rows) {
    float[][] scores = new float[rows.length][labels().size()];
    scan(rows, SCORES, scorer -> fill(scorer, scores));
    return scores;
  }

  @Override
  public float[][] classScores(Dataset data) {
    float[][] scores = new float[Math.toIntExact(data.rows())][labels().size()];
    scan(data, Team.allCores(), scorer -> fill(scorer, scores));
    return scores;
  }

  private static void fill(Scorer scorer, float[][] scores) {
    for (int row = 0; row < scorer.size(); row++) {
      scorer.classScores(row, scores[(int) scorer.firstRow() + row]);
    }
  }

  @Override
  public String[] predict(Dataset data) {
    String[] predicted = new String[Math.toIntExact(data.rows())];
    scan(data, CLASSES, Team.allCores(), scorer -> label(scorer, predicted));
    return predicted;
  }

  @Override
  public float[] classScores(float[] row) {
    return classScores(scored(row, SCORES));
  }

  @Override
  public float[] classScores(double[] row) {
    return classScores(scored(row, SCORES));
  }

  @Override
  public float[] classScores(int[] indices, float[] values) {
    return classScores(scored(indices, values, SCORES));
  }

  private float[] classScores(Scorer scorer) {
    float[] scores = new float[labels().size()];
    scorer.classScores(0, scores);
    return scores;
  }

  @Override
  public float[] neuronScores(float[] row) {
    return scored(row, SCORES).neuronScores(0);
  }

  @Override
  public List<Candidate> top(float[] row, int k) {
    return rank(classScores(row), k);
  }

  @Override
  public List<Candidate> top(double[] row, int k) {
    return rank(classScores(row), k);
  }

  @Override
  public List<Candidate> top(int[] indices, float[] values, int k) {
    return rank(classScores(indices, values), k);
  }

  @Override
  public List<Candidate> top(Map<String, ?> cells, int k) {
    return rank(classScores(cells), k);
  }

  @Override
  public float[] classScores(Map<String, ?> cells) {
    return classScores(scored(cells));
  }

  @Override
  public float[] neuronScores(double[] row) {
    return scored(row, SCORES).neuronScores(0);
  }

  @Override
  public float[] neuronScores(int[] indices, float[] values) {
    return scored(indices, values, SCORES).neuronScores(0);
  }

  @Override
  public float[] neuronScores(Map<String, ?> cells) {
    return scored(cells).neuronScores(0);
  }

  @Override
  public Explanation explain(float[] row, int k) {
    return explainer().explain(scored(row, SCORES), k)[0];
  }

  @Override
  public Explanation explain(double[] row, int k) {
    return explainer().explain(scored(row, SCORES), k)[0];
  }

  @Override
  public Explanation explain(int[] indices, float[] values, int k) {
    return explainer().explain(scored(indices, values, SCORES), k)[0];
  }

  @Override
  public Explanation explain(Map<String, ?> cells, int k) {
    return explainer().explain(scored(cells), k)[0];
  }

  @Override
  public List<Explanation> explain(Dataset data, int k) {
    Explainer shared = explainer();
    Explanation[] all = new Explanation[Math.toIntExact(data.rows())];
    scan(
        data,
        Team.allCores(),
        scorer ->
            System.arraycopy(
                shared.explain(scorer, k), 0, all, (int) scorer.firstRow(), scorer.size()));
    return List.of(all);
  }

  /** Made when it is first needed. Two threads may both make one, which does no harm. */
  public Explainer explainer() {
    Explainer made = explainer;
    made = made != null ? made : new Explainer(model, groups);
    explainer = made;
    return made;
  }

  @Override
  public Prediction predict(Map<String, ?> cells) {
    Scorer scorer = rowScorers.get();
    MapRows.Gaps gaps = load(scorer, cells);
    float[] scores = new float[labels().size()];
    int best = scorer.score(model, 0, SCORES).classScores(0, scores);
    return new Prediction(
        labels().get(best),
        method().hasProbabilities() ? new ClassProbabilities(places, scores) : Map.of(),
        gaps.absent(),
        gaps.unseen());
  }

  private MapRows.Gaps load(Scorer scorer, Map<String, ?> cells) {
    MapRows rows = mapRows;
    if (rows == null) {
      rows = new MapRows(schema());
      mapRows = rows;
    }
    MapRows.Gaps gaps = rows.read(cells, scorer.cells);
    for (int e = 0; e < loaders.length; e++) {
      loaders[e].load(
          scorer.batches[e], scorer.cells.indices, scorer.cells.values, scorer.cells.count);
    }
    return gaps;
  }

  /** These results have no place to tell of an absent column, so it is refused. */
  private Scorer scored(Map<String, ?> cells) {
    Scorer scorer = rowScorers.get();
    load(scorer, cells).requireAll();
    return scorer.score(model, 0, SCORES);
  }

  /** The k best classes for some class scores, best first. */
  public List<Candidate> rank(float[] classScores, int k) {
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

  /** See {@link Scorer#scan}. */
  public void scan(Dataset data, int threads, Consumer<Scorer> visitor) {
    scan(data, SCORES, threads, visitor);
  }

  /** The same for a visitor that may want less. */
  public void scan(Dataset data, Scorer.Wanted wanted, int threads, Consumer<Scorer> visitor) {
    schema().checkAccepts(data.schema());
    Scorer.scan(
        model,
        model.encoder().encodings().stream()
            .map(encoding -> new EncodedData(data, encoding))
            .toList(),
        wanted,
        new Scorer[Team.checkSize(threads)],
        visitor);
  }

  private void label(Scorer scorer, String[] predicted) {
    for (int row = 0; row < scorer.size(); row++) {
      predicted[(int) scorer.firstRow() + row] = labels().get(scorer.predictedClass(row));
    }
  }

  private Scorer scored(float[] row, Scorer.Wanted wanted) {
    Scorer scorer = rowScorers.get();
    for (int e = 0; e < loaders.length; e++) {
      loaders[e].load(scorer.batches[e], row);
    }
    return scorer.score(model, 0, wanted);
  }

  private Scorer scored(double[] row, Scorer.Wanted wanted) {
    Scorer scorer = rowScorers.get();
    for (int e = 0; e < loaders.length; e++) {
      loaders[e].load(scorer.batches[e], row);
    }
    return scorer.score(model, 0, wanted);
  }

  private Scorer scored(int[] indices, float[] values, Scorer.Wanted wanted) {
    Scorer scorer = rowScorers.get();
    for (int e = 0; e < loaders.length; e++) {
      loaders[e].load(scorer.batches[e], indices, values);
    }
    return scorer.score(model, 0, wanted);
  }

  @Override
  public String toString() {
    return method()
        + "["
        + schema().features()
        + " features, "
        + labels().size()
        + " classes, "
        + model.neurons()
        + " neurons]";
  }
}
