package org.polytron.cli.summary;

import java.util.LinkedHashMap;
import java.util.Map;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.model.Classifier;

/** A model's method and size, as every command gives them. */
public final class ModelSummary {
  private ModelSummary() {}

  public static String line(Classifier model) {
    int members = Model.of(model).members().size();
    return Setting.spell(model.method())
        + ", "
        + model.schema().features()
        + " features, "
        + model.labels().size()
        + " classes, "
        + (members > 1 ? members + " members, " : "")
        + Model.of(model).neurons()
        + " neurons";
  }

  public static Map<String, Object> members(Classifier model) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("method", Setting.spell(model.method()));
    json.put("features", model.schema().features());
    json.put("classes", model.labels().size());
    json.put("members", Model.of(model).members().size());
    json.put("neurons", Model.of(model).neurons());
    return json;
  }
}
