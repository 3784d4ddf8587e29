package org.polytron.cli.experiment;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Parameter;
import de.bwaldvogel.liblinear.Problem;
import de.bwaldvogel.liblinear.SolverType;
import java.util.Arrays;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.internal.rows.Limits;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.kernel.SparseRows;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.train.Trainer;

/**
 * LIBLINEAR's one-against-the-rest SVM with the squared hinge loss. Its primal solver is used,
 * because the dual one crawls at large costs. The weights come back as a layer of one neuron a
 * class, which predicts as the SVM does; its probabilities mean nothing, so it is never saved.
 */
record LinearSvm(double cost, Scale scale, boolean bias) implements Trainer {
  /** LIBLINEAR's default for this solver. */
  private static final double TOLERANCE = 0.01;

  /** The bias of a class that has no rows, which is then never predicted. */
  private static final float ABSENT = -1e6f;

  static {
    Linear.disableDebugOutput();
  }

  @Override
  public Classifier fit(Dataset data) {
    int classes = data.labels().size();
    Limits.checkWeights(data.features(), classes, 4);
    Scaling scaling = ScalingFitter.fit(scale, new ColumnStatistics(data));
    Problem problem = problem(new ScaledData(data, scaling));
    var model = Linear.train(problem, new Parameter(SolverType.L2R_L2LOSS_SVC, cost, TOLERANCE));
    Matrix weights = Matrix.zeros(data.features() + 1, classes);
    for (int k = 0; k < classes; k++) {
      weights.set(data.features(), k, ABSENT);
    }
    int[] labels = model.getLabels();
    double[] learnt = model.getFeatureWeights();
    for (int c = 0; c < labels.length; c++) {
      weights.set(data.features(), labels[c], 0);
      for (int f = 0; f < problem.n; f++) {
        // Two classes share one vector, which points to the first.
        double weight =
            labels.length == 2 ? (1 - 2 * c) * learnt[f] : learnt[f * labels.length + c];
        weights.set(f, labels[c], (float) weight);
      }
    }
    return Model.ofLayer(
            new Rule(Method.CE),
            data.labels(),
            new Encoder(data.schema(), scaling),
            NeuronLayout.uniform(classes, 1),
            weights)
        .classifier();
  }

  /** Our rows end in a bias input, which LIBLINEAR takes as one more feature. */
  private Problem problem(ScaledData source) {
    Problem problem = new Problem();
    problem.l = Math.toIntExact(source.data().rows());
    problem.n = source.scaling().features() + (bias ? 1 : 0);
    problem.x = new Feature[problem.l][];
    problem.y = new double[problem.l];
    Batch batch = new Batch(source.scaling(), 1);
    for (int row = 0; row < problem.l; row++) {
      source.load(batch, row, 1);
      SparseRows x =
          batch.inputs() instanceof Matrix dense
              ? SparseRows.of(dense)
              : (SparseRows) batch.inputs();
      problem.x[row] = new Feature[x.start(1) - (bias ? 0 : 1)];
      Arrays.setAll(problem.x[row], p -> new FeatureNode(x.indices()[p] + 1, x.values()[p]));
      problem.y[row] = batch.classes()[0];
    }
    return problem;
  }
}
