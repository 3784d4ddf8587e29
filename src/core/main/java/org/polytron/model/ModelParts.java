package org.polytron.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.rows.Labels;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/**
 * All that a model consists of, for the code that trains, stores or exports one.
 *
 * @param weights a row for each feature and a last one for the bias; a column for each neuron. For
 *     LVQ, prototype m has the weights 2m and the bias -|m|^2. For AAMSE, each class has one neuron
 *     for each feature.
 * @param logistic the range of an AAMSE with logistic outputs; null for any other model
 * @param provenance how the model was trained, as names and values in a fixed order
 */
public record ModelParts(
    Method method,
    List<String> labels,
    Schema schema,
    Scaling scaling,
    NeuronLayout layout,
    Matrix weights,
    @Nullable LogisticRange logistic,
    Map<String, String> provenance) {

  /** A logistic output's target is (x - low) / (high - low), for a scaled feature x. */
  public record LogisticRange(float low, float high) {
    /** Checks that the range is finite and not empty. */
    public LogisticRange {
      require(
          low < high && Float.isFinite(high - low), "the logistic range is empty or not finite");
    }

    /** Turns the scaled features in a range of an array into their targets. */
    public void toTargets(float[] values, int from, int to) {
      for (int at = from; at < to; at++) {
        values[at] = (values[at] - low) / (high - low);
      }
    }
  }

  /** Checks that the parts fit each other and that every weight is finite. */
  public ModelParts {
    labels = List.copyOf(labels);
    provenance = Collections.unmodifiableMap(new LinkedHashMap<>(provenance));
    int features = schema.features();
    require(
        labels.size() == layout.classes(), "the labels and the neurons' classes differ in number");
    require(new Labels(labels).names().size() == labels.size(), "a label is repeated");
    require(scaling.features() == features, "the scaling and the schema differ in width");
    require(
        weights.rows() == features + 1 && weights.columns() == layout.neurons(),
        "the weights are not (features + 1) x neurons");
    require(logistic == null || method == Method.AAMSE, "only AAMSE has logistic outputs");
    for (int k = 0; k < layout.classes(); k++) {
      require(
          method != Method.AAMSE || layout.count(k) == features,
          "AAMSE needs one neuron a feature in each class");
      require(method != Method.CE || layout.count(k) == 1, "CE needs one neuron a class");
    }
    require(weights.isFinite(), "a weight is not finite");
  }

  ModelParts copy() {
    return new ModelParts(
        method, labels, schema, scaling, layout, weights.copy(), logistic, provenance);
  }

  private static void require(boolean condition, String fault) {
    if (!condition) {
      throw new InvalidDataException("not a valid model: " + fault);
    }
  }
}
