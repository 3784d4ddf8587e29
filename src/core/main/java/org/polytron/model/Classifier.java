package org.polytron.model;

import java.util.List;
import java.util.Map;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Predictor;

/**
 * A trained model. It is immutable, and any number of threads may share it. Rows are given as they
 * were for training, unscaled. Predicting one row of numbers allocates nothing beyond the result.
 */
public sealed interface Classifier permits ProbabilisticClassifier, Predictor {
  /** A class and its {@link #classScores score}. */
  record Candidate(String label, float score) {}

  Method method();

  /** The name of each class. */
  List<String> labels();

  Schema schema();

  /** A record of how the model was trained: every setting, and the data's size and hash. */
  Map<String, String> provenance();

  String predict(float[] row);

  /** The same for a row whose columns may have large offsets, which then cost no precision. */
  String predict(double[] row);

  /** The same for a sparse row. Its indices ascend and count from 0; unknown ones are ignored. */
  String predict(int[] indices, float[] values);

  /**
   * The answer for a table's row, by column name. A cell is what a data file may have, a number, a
   * Boolean, a {@code java.time} date, or duration, an array or list of numbers or of texts, or
   * null if it is missing. Other names are ignored.
   *
   * @throws org.polytron.data.InvalidDataException if a cell cannot be read, or no name is a
   *     column's
   */
  Prediction predict(Map<String, ?> cells);

  /** The label of each row, on the calling thread. */
  String[] predict(float[][] rows);

  /** The label of each row, on all cores. */
  String[] predict(Dataset data);

  /**
   * A score for each class. For CCE and CE it is the probability. For AAMSE it is the mean squared
   * reconstruction error and for LVQ the squared distance to the nearest prototype: lower is
   * better.
   */
  float[] classScores(float[] row);

  /** The same for a row of doubles. */
  float[] classScores(double[] row);

  /** The same for a sparse row. */
  float[] classScores(int[] indices, float[] values);

  /** The same for cells by name. */
  float[] classScores(Map<String, ?> cells);

  /** The same for each row, on the calling thread. */
  float[][] classScores(float[][] rows);

  /** The same for each row, on all cores. */
  float[][] classScores(Dataset data);

  /** The raw score of each neuron. */
  float[] neuronScores(float[] row);

  /** The same for a row of doubles. */
  float[] neuronScores(double[] row);

  /** The same for a sparse row. */
  float[] neuronScores(int[] indices, float[] values);

  /** The same for cells by name. */
  float[] neuronScores(Map<String, ?> cells);

  /** The k best classes for a row, or all if there are fewer, best first. */
  List<Candidate> top(float[] row, int k);

  /** The same for a row of doubles. */
  List<Candidate> top(double[] row, int k);

  /** The same for a sparse row. */
  List<Candidate> top(int[] indices, float[] values, int k);

  /** The same for cells by name. */
  List<Candidate> top(Map<String, ?> cells, int k);

  /** A row's label with up to k reasons, for a method with probabilities. */
  Explanation explain(float[] row, int k);

  /** The same for a row of doubles. */
  Explanation explain(double[] row, int k);

  /** The same for a sparse row. */
  Explanation explain(int[] indices, float[] values, int k);

  /** The same for cells by name. */
  Explanation explain(Map<String, ?> cells, int k);

  /** The same for each row, on all cores. */
  List<Explanation> explain(Dataset data, int k);

  /** Scores the model on labelled data, on all cores. */
  default Evaluation evaluate(Dataset data) {
    return new Evaluator(this, Team.allCores()).add(data).result();
  }
}
