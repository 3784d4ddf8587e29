package org.polytron.io;

import static org.polytron.io.BinaryReader.require;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.polytron.data.Limits;
import org.polytron.data.Scaling;
import org.polytron.data.Schema;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.model.ModelParts;

/** The body of a model file, as docs/model-format.md lays it out. Each part has a pair here. */
final class ModelCodec {
  private ModelCodec() {}

  static void write(BinaryWriter out, ModelParts parts) throws IOException {
    out.putString(parts.method().name());
    writeMap(out, parts.provenance());
    out.putStrings(parts.labels());
    out.putInts(parts.layout().counts());
    out.putFloat(parts.layout().contrast());
    writeSchema(out, parts.schema());
    writeScaling(out, parts.scaling());
    ModelParts.LogisticRange logistic = parts.logistic();
    out.putBoolean(logistic != null);
    if (logistic != null) {
      out.putFloat(logistic.low());
      out.putFloat(logistic.high());
    }
    out.putMatrix(parts.weights());
  }

  static ModelParts read(BinaryReader in) throws IOException {
    Method method = readMethod(in);
    Map<String, String> provenance = readMap(in);
    List<String> labels = in.getStrings();
    int[] counts = in.getInts();
    float contrast = in.getFloat();
    Schema schema = readSchema(in);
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

  static void writeMap(BinaryWriter out, Map<String, String> map) throws IOException {
    out.putInt(map.size());
    for (Map.Entry<String, String> entry : map.entrySet()) {
      out.putString(entry.getKey());
      out.putString(entry.getValue());
    }
  }

  static Map<String, String> readMap(BinaryReader in) throws IOException {
    Map<String, String> map = new LinkedHashMap<>();
    for (int left = in.getCount(2 * Integer.BYTES); left > 0; left--) {
      require(map.put(in.getString(), in.getString()) == null, "a name is repeated");
    }
    return map;
  }

  private static void writeSchema(BinaryWriter out, Schema schema) throws IOException {
    if (schema instanceof Schema.Table table) {
      out.putString("table");
      out.putInt(table.columns().size());
      for (Schema.Column column : table.columns()) {
        out.putString(column.name());
        out.putStrings(column.categories());
      }
      String label = table.label();
      out.putBoolean(label != null);
      if (label != null) {
        out.putString(label);
      }
      out.putStrings(table.header());
    } else if (schema instanceof Schema.Image image) {
      out.putString("image");
      out.putInt(image.height());
      out.putInt(image.width());
    } else if (schema instanceof Schema.Indexed indexed) {
      out.putString("indexed");
      out.putInt(indexed.features());
      out.putInt(indexed.base());
    } else {
      out.putString("plain");
      out.putInt(schema.features());
    }
  }

  private static Schema readSchema(BinaryReader in) throws IOException {
    String kind = in.getString();
    switch (kind) {
      case "table" -> {
        List<Schema.Column> columns = new ArrayList<>();
        for (int left = in.getCount(2 * Integer.BYTES); left > 0; left--) {
          columns.add(new Schema.Column(in.getString(), in.getStrings()));
        }
        return new Schema.Table(columns, in.getBoolean() ? in.getString() : null, in.getStrings());
      }
      case "image" -> {
        Schema.Image image = new Schema.Image(in.getInt(), in.getInt());
        require(image.height() > 0 && image.width() > 0, "an image has no pixels");
        Limits.checkFeatures((long) image.height() * image.width());
        return image;
      }
      case "indexed" -> {
        Schema.Indexed indexed = new Schema.Indexed(in.getInt(), in.getInt());
        require(indexed.base() == 0 || indexed.base() == 1, "indices count from neither 0 nor 1");
        return indexed;
      }
      case "plain" -> {
        return new Schema.Plain(in.getInt());
      }
      default -> throw new IllegalArgumentException("unknown schema " + Text.quote(kind));
    }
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
