package org.polytron.spark;

import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;
import org.polytron.model.ModelParts;
import org.polytron.model.ProbabilisticClassifier;
import org.polytron.train.TrainingState;

/**
 * What stays the same through a run, which each executor gets once. What changes travels each round
 * as a flat state: one array of the weights, row by row, and then any of the optimiser's moments.
 */
final class Blueprint implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  /** The weights and Adam's two moments. */
  static final int MAX_PLANES = 3;

  private final PortableClassifier start;
  private final long steps;
  private final float[][] basis;
  private final float rowLength;
  private final Float[] classWeights;
  private final long fingerprint;

  Blueprint(ModelParts parts, TrainingState.Plan plan) {
    this.start = new PortableClassifier(Classifier.of(parts));
    this.steps = plan.steps();
    Matrix given = plan.basis();
    this.basis =
        given == null
            ? new float[0][]
            : IntStream.range(0, given.rows()).mapToObj(given::row).toArray(float[][]::new);
    this.rowLength = plan.rowLength();
    this.classWeights = plan.classWeights().toArray(Float[]::new);
    this.fingerprint = plan.fingerprint();
  }

  /** A state's weights, with their decay applied, and its moments, all times a share. */
  static float[] flatten(TrainingState state, double share) {
    List<Matrix> planes = new ArrayList<>(state.moments());
    planes.add(0, state.parts().weights());
    int rows = planes.get(0).rows();
    int columns = planes.get(0).columns();
    float[] flat = new float[Math.multiplyExact(planes.size(), rows * columns)];
    int at = 0;
    for (Matrix plane : planes) {
      float factor = (float) (at == 0 ? share * state.weightScale() : share);
      for (int row = 0; row < rows; row++, at += columns) {
        for (int column = 0, from = plane.offset(row); column < columns; column++) {
          flat[at + column] = factor * plane.array()[from + column];
        }
      }
    }
    return flat;
  }

  /** The run at a step, from its flat state. */
  TrainingState restore(float[] flat, long step) {
    ProbabilisticClassifier model = start.get();
    List<Matrix> planes = new ArrayList<>();
    for (int at = 0; at < flat.length; ) {
      Matrix plane = Matrix.zeros(model.scaling().features() + 1, model.layout().neurons());
      for (int row = 0; row < plane.rows(); row++, at += plane.columns()) {
        System.arraycopy(flat, at, plane.array(), plane.offset(row), plane.columns());
      }
      planes.add(plane);
    }
    ModelParts parts =
        new ModelParts(
            model.method(),
            model.labels(),
            model.schema(),
            model.scaling(),
            model.layout(),
            planes.remove(0),
            null,
            model.provenance());
    TrainingState.Plan plan =
        new TrainingState.Plan(
            steps,
            basis.length == 0 ? null : Matrix.of(basis),
            rowLength,
            List.of(classWeights),
            fingerprint);
    return new TrainingState(parts, 1, planes, null, plan, step, 0, List.of());
  }
}
