package org.polytron.io.internal.store;

import static org.polytron.io.internal.store.BinaryReader.require;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Limits;
import org.polytron.io.internal.source.Text;

/** A schema in a model file. */
final class SchemaCodec {
  private SchemaCodec() {}

  static void write(BinaryWriter out, Schema schema) throws IOException {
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

  static Schema read(BinaryReader in) throws IOException {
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
}
