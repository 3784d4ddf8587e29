package org.polytron.io.internal.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.columns.Field;
import org.polytron.io.internal.source.Places;
import org.polytron.io.internal.table.Chunk;
import org.polytron.io.internal.table.ChunkSink;
import org.polytron.io.internal.table.Heading;
import org.polytron.io.internal.table.Pass;
import org.polytron.io.internal.table.Survey;
import org.polytron.io.internal.table.TableSource;

/** Several files as one table, with the columns that stand in the names of their folders. */
final class JoinedTable implements TableSource {
  /** Takes a file's table, and the cells that its folders give all its rows. */
  interface Visitor {
    void accept(TableSource table, Map<String, String> keys) throws IOException;
  }

  /** Opens a later file for a visitor, and closes it again. */
  interface Part {
    void visit(Heading first, Visitor visitor) throws IOException;
  }

  private final TableSource first;
  private final SequencedMap<String, String> firstKeys;
  private final List<Part> later;
  private final Heading heading;
  private final List<String> laterNotes = new ArrayList<>();

  JoinedTable(TableSource first, SequencedMap<String, String> keys, List<Part> later) {
    this.first = first;
    this.firstKeys = keys;
    this.later = later;
    List<Field> fields = new ArrayList<>(first.heading().fields());
    for (String key : keys.keySet()) {
      if (first.heading().names().named(key) < 0) {
        fields.add(new Field(key, Field.Type.KEY));
      }
    }
    this.heading =
        keys.isEmpty() ? first.heading() : Heading.of(first.heading().source(), fields, true);
  }

  @Override
  public Heading heading() {
    return heading;
  }

  @Override
  public TableSource revised(Survey whole) throws IOException {
    TableSource revised = first.revised(whole);
    return revised.equals(first) ? this : new JoinedTable(revised, firstKeys, later);
  }

  @Override
  public boolean mayShowMarkLater() {
    return first.mayShowMarkLater();
  }

  @Override
  public List<String> notes() {
    return Stream.concat(first.notes().stream(), laterNotes.stream()).toList();
  }

  @Override
  public void read(Pass pass) throws IOException {
    laterNotes.clear();
    read(first, firstKeys, pass);
    for (Part part : pass.rows() == Pass.Rows.FIRST ? List.<Part>of() : later) {
      part.visit(
          first.heading(),
          (table, keys) -> {
            check(table.heading(), keys);
            read(table, keys, pass);
            table
                .notes()
                .forEach(note -> laterNotes.add("in " + table.heading().source() + ", " + note));
          });
    }
  }

  /** Refuses a file that has other columns. */
  private void check(Heading own, Map<String, String> keys) {
    List<String> lacking = own.named() ? heading.lackingIn(own) : new ArrayList<>();
    lacking.removeAll(keys.keySet());
    List<String> extra = own.lackingIn(heading);
    keys.keySet().stream().filter(key -> heading.names().named(key) < 0).forEach(extra::add);
    if (!lacking.isEmpty() || !extra.isEmpty()) {
      throw new MalformedFileException(
          own.source(),
          own.line(),
          "its columns are not the first file's"
              + (lacking.isEmpty() ? "" : "; it lacks " + Text.quoted(lacking))
              + (extra.isEmpty() ? "" : "; it adds " + Text.quoted(extra)));
    }
  }

  private void read(TableSource table, Map<String, String> keys, Pass pass) throws IOException {
    int[] places = new int[table.heading().width()];
    Arrays.fill(places, -1);
    Map<Integer, String> constants = new TreeMap<>();
    for (int j = 0; j < heading.width(); j++) {
      int own = table.heading().named() ? table.heading().names().named(heading.name(j)) : j;
      if (own >= 0) {
        places[own] = pass.places()[j];
      } else if (pass.places()[j] >= 0) {
        constants.put(pass.places()[j], keys.getOrDefault(heading.name(j), ""));
      }
    }
    table.read(pass.moved(places, () -> new Completed(pass.sinks().get(), constants)));
  }

  /** Fills the columns that a file does not hold itself. */
  private record Completed(ChunkSink sink, Map<Integer, String> constants) implements ChunkSink {
    @Override
    public void accept(Chunk chunk) {
      constants.forEach((column, cell) -> {
        for (int row = 0; row < chunk.rows; row++) {
          chunk.put(row * chunk.width, column, cell);
        }
      });
      sink.accept(chunk);
    }

    @Override
    public void finish() {
      sink.finish();
    }

    @Override
    public void commit(Places places) {
      sink.commit(places);
    }
  }
}
