package org.polytron.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.CRC32C;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/** Models of every method and schema with random parts, and their files' bytes. */
final class Models {
  private Models() {}

  static Classifier random(long seed, int size) {
    Random random = new Random(seed);
    Schema schema = schema(Math.floorMod(seed, 4), size);
    Method method =
        List.of(Method.CCE, Method.CE, Method.AAMSE, Method.LVQ).get(Math.floorMod(seed / 4, 4));
    int features = schema.features();
    List<String> labels = List.of("-1", "Zoë, \"the\" =first", "猫");
    int[] counts =
        switch (method) {
          case CE -> new int[] {1, 1, 1};
          case AAMSE -> new int[] {features, features, features};
          default -> random.ints(3, 1, 2 + size).toArray();
        };
    NeuronLayout layout = NeuronLayout.of(counts).withContrast(method == Method.CCE ? 1 + size : 1);
    Matrix weights = Matrix.zeros(features + 1, layout.neurons());
    for (int row = 0; row <= features; row++) {
      weights.setRow(row, floats(random, layout.neurons()));
    }
    Scaling scaling =
        new Scaling(
            random.doubles(random.nextBoolean() ? features : 0).toArray(),
            random.doubles(features).toArray(),
            floats(random, features),
            floats(random, random.nextBoolean() ? features : 0),
            random.nextBoolean(),
            random.nextBoolean());
    Map<String, String> provenance = new LinkedHashMap<>();
    provenance.put("seed", Long.toString(seed));
    provenance.put("data", "größe.csv");
    boolean logistic = method == Method.AAMSE && random.nextBoolean();
    return Model.ofLayer(
            new Rule(method, logistic ? new Rule.LogisticRange(-1, 2) : null),
            labels,
            new Encoder(schema, scaling),
            layout,
            weights)
        .recording(provenance)
        .classifier();
  }

  private static Schema schema(int kind, int size) {
    List<Schema.Column> columns = new ArrayList<>();
    for (int j = 0; j < size; j++) {
      columns.add(
          new Schema.Column(
              "c" + j,
              j == 0 ? List.of("red", "") : List.of(),
              j == 1 ? List.of("-") : List.of(),
              null));
    }
    return switch (kind) {
      case 0 -> new Schema.Plain(size);
      case 1 -> new Schema.Image(2, size);
      case 2 -> new Schema.Indexed(size, size % 2);
      default ->
          size % 2 == 0
              ? new Schema.Table(
                  columns,
                  "label",
                  List.of("id"),
                  new Schema.Layout(
                      ';', false, size % 4 == 0, ',', List.of("NA", "-9"), List.of("NA")))
              : new Schema.Table(columns, null);
    };
  }

  private static float[] floats(Random random, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  static byte[] bytes(Classifier model) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ModelFiles.save(model, out);
    return out.toByteArray();
  }

  /** A copy of a changed file with the right length and checksum, as the format's page has them. */
  static byte[] resealed(byte[] file) {
    ByteBuffer copy = ByteBuffer.wrap(file.clone()).order(ByteOrder.LITTLE_ENDIAN);
    copy.putLong(12, file.length - 24);
    CRC32C checksum = new CRC32C();
    checksum.update(copy.array(), 0, file.length - 4);
    return copy.putInt(file.length - 4, (int) checksum.getValue()).array();
  }
}
