package org.polytron.io.internal.records;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.Field;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Places;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Names;
import org.polytron.io.internal.table.Pass;
import org.polytron.io.internal.table.Survey;
import org.polytron.io.internal.table.TableSource;
import org.polytron.io.internal.table.TextTable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** An object in each line, whose keys are the columns. An inner object's are named as in a.b. */
public final class JsonLinesTable extends TextTable {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .build();

  private final Heading heading;
  private final Map<String, Integer> columns = new HashMap<>();

  /** The columns that the file must have, though its first rows do not show them. */
  private final Set<String> awaited;

  /** The keys that the last pass has met and the heading lacks, in order. */
  private final Set<String> unknown = new LinkedHashSet<>();

  private final BitSet met = new BitSet();

  /** The keys of inner objects, whose null is no cell of a column of its own. */
  private final Set<String> parents = new HashSet<>();

  /** Whether a record has had its keys in another order than the heading's. */
  private volatile boolean disordered;

  private JsonLinesTable(
      Input input, byte[] head, Collection<String> keys, Set<String> awaited, boolean ordered) {
    super(input, head, 0, 0);
    for (String key : keys) {
      for (int dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) {
        parents.add(key.substring(0, dot));
      }
    }
    List<Field> fields = new ArrayList<>();
    for (String key : keys) {
      columns.put(key, fields.size());
      fields.add(new Field(key, Field.Type.STRING));
    }
    this.heading = Heading.of(input.source.name(), fields, ordered);
    this.awaited = awaited;
  }

  /** The table of the keys in the first rows, and of some names that later rows may have. */
  public static TableSource open(Input input, List<String> expected) throws IOException {
    // No key is known yet, so a glance finds them all.
    JsonLinesTable blind = new JsonLinesTable(input, input.head(), List.of(""), Set.of(), true);
    blind.glance(List.of());
    Set<String> keys = new LinkedHashSet<>(blind.unknown);
    Names names = new Names(List.copyOf(keys));
    Set<String> awaited = new LinkedHashSet<>(expected);
    awaited.removeIf(name -> names.named(name) >= 0);
    if (keys.isEmpty()) {
      keys.add("");
    } else if (awaited.size() < expected.size()) {
      keys.addAll(awaited);
    }
    return new JsonLinesTable(input, blind.head, keys, awaited, true);
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  public void read(Pass pass) throws IOException {
    super.read(pass);
    for (String name : pass.rows() == Pass.Rows.FIRST ? Set.<String>of() : awaited) {
      int column = columns.getOrDefault(name, -1);
      if (column >= 0 && pass.places()[column] >= 0 && !met.get(column)) {
        throw heading.fault(
            "no record has the key " + Text.quote(name) + "; if it is missing in all, write null");
      }
    }
  }

  @Override
  public TableSource revised(Survey whole) {
    Set<String> keys = new LinkedHashSet<>(heading.fields().stream().map(Field::name).toList());
    boolean changed =
        keys.removeIf(key ->
            parents.contains(key)
                && whole.isWhole()
                && whole.best(heading.names().named(key)).filled() == 0);
    changed |= keys.addAll(unknown);
    // Unless all records agree on an order, the first one's must decide nothing.
    boolean ordered = heading.ordered() && !disordered;
    return changed || ordered != heading.ordered()
        ? new JsonLinesTable(input, head, ordered ? keys : new TreeSet<>(keys), awaited, ordered)
        : this;
  }

  @Override
  public List<String> notes() {
    return unknown.isEmpty()
        ? List.of()
        : List.of("ignored the keys " + Text.quoted(List.copyOf(unknown)));
  }

  @Override
  protected Parser parser(Pass pass) {
    return new Records(pass);
  }

  private final class Records extends Parser {
    private final Set<String> newKeys = new LinkedHashSet<>();

    /** For each column, the number from 1 of the last record that had it. */
    private final long[] lastRecords = new long[heading.width()];

    private long records;
    private int lastColumn;

    Records(Pass pass) {
      super(pass);
    }

    @Override
    public int parseRecord(Input.Chunk text, int from) {
      int at = Text.skipBlanks(text.bytes, Text.skipByteOrderMark(text.bytes, from));
      int next = Text.nextLine(text.bytes, at, text.length);
      if (!Text.isLineEnd(text.bytes[at])) {
        int row = chunk.addEmptyRow(line);
        records++;
        lastColumn = -1;
        try (JsonParser json =
            JSON.createParser(ObjectReadContext.empty(), text.bytes, at, next - at)) {
          if (json.nextToken() != JsonToken.START_OBJECT) {
            throw new InvalidDataException("expected a JSON object in each line");
          }
          putAll(json, "", row);
          if (json.nextToken() != null) {
            throw new InvalidDataException("expected one JSON object in the line, found more");
          }
        } catch (JacksonException e) {
          chunk.fail(
              row, "the line is not JSON: " + e.getOriginalMessage().split(" \\(|\n", -1)[0]);
        } catch (InvalidDataException e) {
          chunk.fail(row, String.valueOf(e.getMessage()));
        }
      }
      line++;
      return next;
    }

    private void putAll(JsonParser json, String prefix, int row) {
      for (String name; (name = json.nextName()) != null; ) {
        String key = prefix.isEmpty() ? name : prefix + name;
        if (json.nextToken() == JsonToken.START_OBJECT) {
          putAll(json, key + ".", row);
          continue;
        }
        if (json.currentToken() == JsonToken.VALUE_NULL && parents.contains(key)) {
          continue;
        }
        int column = columnOf(key);
        if (column < 0 || places[column] < 0) {
          json.skipChildren();
        } else if (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
          chunk.put(row, places[column], json.getDoubleValue());
        } else {
          chunk.put(row, places[column], CellColumn.cell(value(json)));
        }
      }
    }

    private int columnOf(String key) {
      int column = columns.getOrDefault(key, -1);
      if (column < 0 && newKeys.add(key) && newKeys.size() > Names.MAX_COLUMNS) {
        throw new InvalidDataException(
            "the keys are past the limit of " + Names.MAX_COLUMNS + " columns");
      } else if (column >= 0 && lastRecords[column] == records) {
        throw new InvalidDataException("the key " + Text.quote(key) + " is repeated");
      } else if (column >= 0) {
        lastRecords[column] = records;
        if (column < lastColumn && !disordered) {
          disordered = true;
        }
        lastColumn = column;
      }
      return column;
    }

    /** The Java value at hand. An object in a list is an empty map, which no column takes. */
    private static @Nullable Object value(JsonParser json) {
      return switch (json.currentToken()) {
        case VALUE_NULL -> null;
        case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getNumberValue();
        case START_ARRAY -> {
          List<@Nullable Object> items = new ArrayList<>();
          while (json.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(json));
          }
          yield items;
        }
        case START_OBJECT -> {
          json.skipChildren();
          yield new HashMap<>();
        }
        default -> json.getString();
      };
    }

    @Override
    public void commit(Places where) {
      super.commit(where);
      if (unknown.size() <= Names.MAX_COLUMNS) {
        unknown.addAll(newKeys);
      }
      newKeys.clear();
      for (int column = 0; column < lastRecords.length; column++) {
        met.set(column, met.get(column) || lastRecords[column] > 0);
      }
    }
  }
}
