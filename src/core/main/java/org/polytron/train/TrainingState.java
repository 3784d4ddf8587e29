package org.polytron.train;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.kernel.Matrix;
import org.polytron.model.ModelParts;

/**
 * All that a CCE run needs, besides its data, to go on to the same bits. Its matrices are not
 * copied: leave them as they are.
 *
 * @param parts the weights as the optimiser holds them; the provenance has the settings
 * @param weightScale the weight decay so far: the model's weights are this times those
 * @param moments Adam's two moments; empty before the first step and for other optimisers
 * @param best the model's weights after the best epoch so far, if the run stops early
 * @param plan what was measured of the data before the first step
 * @param step the steps taken
 * @param epochLoss the sum of the losses of the current epoch's rows so far
 * @param history the finished epochs
 */
public record TrainingState(
    ModelParts parts,
    double weightScale,
    List<Matrix> moments,
    @Nullable Matrix best,
    Plan plan,
    long step,
    double epochLoss,
    List<Epoch> history) {

  /**
   * What a run fixes at its start.
   *
   * @param steps the steps that the schedule spans
   * @param basis takes scaled rows to the coordinates of the {@link Metric}; null if it is none.
   *     The model's weights are this times the ones that are trained.
   * @param rowLength the root mean square length of a scaled row, the unit of rates and noise
   * @param classWeights each class's factor on its rows' weights, which makes their mean 1
   * @param fingerprint a hash of the training data
   */
  public record Plan(
      long steps,
      @Nullable Matrix basis,
      float rowLength,
      List<Float> classWeights,
      long fingerprint) {
    /** Copies the list. */
    public Plan {
      classWeights = List.copyOf(classWeights);
    }
  }

  /** Checks that the pieces fit each other. */
  public TrainingState {
    moments = List.copyOf(moments);
    history = List.copyOf(history);
    boolean fits =
        (moments.isEmpty() || moments.size() == 2)
            && plan.classWeights().size() == parts.labels().size()
            && (best == null || hasShape(best, parts));
    Matrix basis = plan.basis();
    int inputs = parts.weights().rows();
    fits &=
        basis == null
            || (basis.rows() == inputs && basis.columns() == inputs && !parts.scaling().sparse());
    for (Matrix moment : moments) {
      fits &= hasShape(moment, parts);
    }
    if (!fits || step < 0 || step > plan.steps() || !(weightScale > 0 && plan.rowLength() > 0)) {
      throw new InvalidDataException(
          "not a valid training state: its pieces do not fit each other");
    }
  }

  private static boolean hasShape(Matrix matrix, ModelParts parts) {
    return matrix.rows() == parts.weights().rows() && matrix.columns() == parts.weights().columns();
  }
}
