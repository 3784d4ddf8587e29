package org.polytron.train;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.encode.ScaledData;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.rows.StoredRows;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.model.ModelParts;

/** All of a CCE model but its weights. */
record Description(
    List<String> labels,
    Schema schema,
    Scaling scaling,
    NeuronLayout layout,
    Map<String, String> provenance) {

  static Description of(ModelParts parts) {
    return new Description(
        parts.labels(), parts.schema(), parts.scaling(), parts.layout(), parts.provenance());
  }

  /** What every method records of its training: the settings, the data's size and our version. */
  static Map<String, String> provenance(Map<String, String> flags, long rows) {
    Map<String, String> provenance = new LinkedHashMap<>(flags);
    provenance.put("rows", rows == Preparation.ENDLESS ? "online" : Long.toString(rows));
    provenance.put(
        "version",
        Objects.requireNonNullElse(
            Description.class.getPackage().getImplementationVersion(), "unreleased"));
    return provenance;
  }

  ModelParts with(Matrix weights) {
    Method method = layout.neurons() == layout.classes() ? Method.CE : Method.CCE;
    return new ModelParts(method, labels, schema, scaling, layout, weights, null, provenance);
  }

  /** Data to train this model on, with its classes in the model's order. */
  ScaledData source(Dataset data, @Nullable Matrix basis) {
    schema.checkAccepts(data.schema());
    return new ScaledData(align(data, labels), scaling, basis);
  }

  /** The data with exactly these classes. No row may have another. */
  static Dataset align(Dataset data, List<String> labels) {
    ClassTotals.checkLabelled(data);
    return StoredRows.of(data).withOnlyLabels(labels);
  }
}
