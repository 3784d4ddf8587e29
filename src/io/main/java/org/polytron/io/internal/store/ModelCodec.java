package org.polytron.io.internal.store;

import static org.polytron.io.internal.store.BinaryReader.require;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Scaling;
import org.polytron.io.internal.source.Text;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.model.ModelParts;

/** The body of a model file, as docs/model-format.md lays it out. Each part has a pair here. */
public final class ModelCodec {
  private ModelCodec() {}

  public static void write(BinaryWriter out, ModelParts parts) throws IOException {
    out.putString(parts.method().name());
    writeMap(out, parts.provenance());
    out.putStrings(parts.labels());
    out.putInts(parts.layout().counts());
    out.putFloat(parts.layout().contrast());
    SchemaCodec.write(out, parts.schema());
    writeScaling(out, parts.scaling());
    ModelParts.LogisticRange logistic = parts.logistic();
    out.putBoolean(logistic != null);
    if (logistic != null) {
      out.putFloat(logistic.low());
      out.putFloat(logistic.high());
    }
    out.putMatrix(parts.weights());
  }

  public static ModelParts read(BinaryReader in) throws IOException {
    Method method = readMethod(in);
    Map<String, String> provenance = readMap(in);
    List<String> labels = in.getStrings();
    int[] counts = in.getInts();
    float contrast = in.getFloat();
    Schema schema = SchemaCodec.read(in);
    Scaling scaling = readScaling(in);
    ModelParts.LogisticRange logistic =
        in.getBoolean() ? new ModelParts.LogisticRange(in.getFloat(), in.getFloat()) : null;
    Matrix weights = in.getMatrix();
    long neurons = 0;
    for (int count : counts) {
      neurons += Math.abs((long) count);
    }
    require(neurons == weights.columns(), "the neurons and the weights differ in number");
    NeuronLayout layout = NeuronLayout.of(counts).withContrast(contrast);
    return new ModelParts(method, labels, schema, scaling, layout, weights, logistic, provenance);
  }

  private static Method readMethod(BinaryReader in) throws IOException {
    String name = in.getString();
    for (Method method : Method.values()) {
      if (method.name().equals(name)) {
        return method;
      }
    }
    throw new IllegalArgumentException("unknown method " + Text.quote(name));
  }

  public static void writeMap(BinaryWriter out, Map<String, String> map) throws IOException {
    out.putInt(map.size());
    for (Map.Entry<String, String> entry : map.entrySet()) {
      out.putString(entry.getKey());
      out.putString(entry.getValue());
    }
  }

  public static Map<String, String> readMap(BinaryReader in) throws IOException {
    Map<String, String> map = new LinkedHashMap<>();
    for (int left = in.getCount(2 * Integer.BYTES); left > 0; left--) {
      require(map.put(in.getString(), in.getString()) == null, "a name is repeated");
    }
    return map;
  }

  private static void writeScaling(BinaryWriter out, Scaling scaling) throws IOException {
    out.putDoubles(scaling.fills());
    out.putDoubles(scaling.centres());
    out.putFloats(scaling.scales());
    out.putFloats(scaling.gains());
    out.putBoolean(scaling.unitRows());
    out.putBoolean(scaling.sparse());
  }

  private static Scaling readScaling(BinaryReader in) throws IOException {
    return new Scaling(
        in.getDoubles(),
        in.getDoubles(),
        in.getFloats(),
        in.getFloats(),
        in.getBoolean(),
        in.getBoolean());
  }
}
