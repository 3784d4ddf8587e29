package org.polytron.parquet.internal;

import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** What Arrow and pandas note in a file's metadata, since Parquet's types cannot say it. */
final class FrameNotes {
  /** In the order of Arrow's TimeUnit, with NumPy's names. */
  private static final List<ChronoUnit> UNITS =
      List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

  private static final List<String> SPANS =
      List.of("timedelta64[s]", "timedelta64[ms]", "timedelta64[us]", "timedelta64[ns]");

  /**
   * What is noted of one column.
   *
   * @param zone the one whose clock its timestamps follow
   * @param span the unit of its durations
   */
  record Note(@Nullable ZoneId zone, @Nullable ChronoUnit span, boolean categorical) {
    static final Note NONE = new Note(null, null, false);
  }

  /** The columns that are a data frame's index. */
  final Set<String> index = new HashSet<>();

  private final Map<String, Note> notes = new HashMap<>();

  FrameNotes(Map<String, String> metadata) {
    String arrow = metadata.get("ARROW:schema");
    if (arrow != null) {
      ByteBuffer bytes = ByteBuffer.wrap(Base64.getMimeDecoder().decode(arrow));
      // The message follows its length, and in all but the oldest files a mark before that.
      Schema schema = new Schema();
      Message.getRootAsMessage(bytes.position(bytes.getInt(0) == -1 ? 8 : 4)).header(schema);
      for (int f = 0; f < schema.fieldsLength(); f++) {
        addArrow(schema.fields(f), "");
      }
    }
    String pandas = metadata.get("pandas");
    // Beside Arrow's notes only an index is news, and most files are spared the parser.
    if (pandas != null
        && (arrow == null || pandas.replace(" ", "").contains("\"index_columns\":[\""))) {
      try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), pandas)) {
        addPandas(json);
      }
    }
  }

  Note of(String column) {
    return notes.getOrDefault(column, Note.NONE);
  }

  private void addArrow(org.apache.arrow.flatbuf.Field field, String prefix) {
    String name = prefix + field.name();
    String zone =
        field.typeType() == Type.Timestamp
            ? ((Timestamp) field.type(new Timestamp())).timezone()
            : null;
    var duration = new org.apache.arrow.flatbuf.Duration();
    ChronoUnit span =
        field.typeType() == Type.Duration && field.type(duration) != null
            ? UNITS.get(duration.unit())
            : null;
    notes.put(name, new Note(zone(zone), span, field.dictionary() != null));
    for (int f = 0; field.typeType() == Type.Struct_ && f < field.childrenLength(); f++) {
      addArrow(field.children(f), name + ".");
    }
  }

  /** The index, and the columns of a writer other than Arrow. */
  private void addPandas(JsonParser json) {
    Map<String, String> column = new HashMap<>();
    for (JsonToken token; (token = json.nextToken()) != null; ) {
      if (token != JsonToken.VALUE_STRING && token != JsonToken.END_OBJECT) {
        continue;
      }
      String[] path = json.streamReadContext().pathAsPointer().toString().split("/", -1);
      if (path.length == 3 && path[1].equals("index_columns") && token == JsonToken.VALUE_STRING) {
        index.add(json.getString());
      } else if (path.length > 3 && path[1].equals("columns") && token == JsonToken.VALUE_STRING) {
        column.put(path[path.length - 1], json.getString());
      } else if (path.length == 3 && path[1].equals("columns")) {
        int span = SPANS.indexOf(column.getOrDefault("numpy_type", ""));
        notes.computeIfAbsent(
            column.getOrDefault("field_name", column.getOrDefault("name", "")),
            _ ->
                new Note(
                    zone(column.get("timezone")),
                    span < 0 ? null : UNITS.get(span),
                    "categorical".equals(column.get("pandas_type"))));
        column.clear();
      }
    }
  }

  private static @Nullable ZoneId zone(@Nullable String name) {
    try {
      return name == null || name.isEmpty() ? null : ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new InvalidDataException(
          "the time zone '" + name + "' is not known; save the timestamps in another", e);
    }
  }
}
