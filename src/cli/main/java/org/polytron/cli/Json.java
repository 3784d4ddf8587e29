package org.polytron.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Prints what {@code --json} asks for. */
final class Json {
  private Json() {}

  /**
   * Prints one object on one line. Values are maps, iterables, numbers, booleans and text; an empty
   * {@link OptionalDouble} or a number that is not finite becomes null.
   */
  static void print(Terminal terminal, Map<String, ? extends @Nullable Object> object)
      throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      write(json, object);
    }
    terminal.println(text.toString());
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    switch (value) {
      case null -> json.writeNull();
      case Map<?, ?> object -> {
        json.writeStartObject();
        for (Map.Entry<?, ?> entry : object.entrySet()) {
          json.writeFieldName(String.valueOf(entry.getKey()));
          write(json, entry.getValue());
        }
        json.writeEndObject();
      }
      case Iterable<?> items -> {
        json.writeStartArray();
        for (Object item : items) {
          write(json, item);
        }
        json.writeEndArray();
      }
      case OptionalDouble optional -> write(json, optional.orElse(Double.NaN));
      case Number number when !Double.isFinite(number.doubleValue()) -> json.writeNull();
      case Number number -> json.writeNumber(number.toString());
      case Boolean truth -> json.writeBoolean(truth);
      default -> json.writeString(value.toString());
    }
  }
}
