package org.polytron.io.internal.table;

import java.util.ArrayList;
import java.util.List;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.columns.Field;

/**
 * What a table says of its columns.
 *
 * @param source the table as messages name it
 * @param line the line of the header, or 0
 * @param named whether the columns have names of their own
 * @param ordered whether their order is the user's, which a hash map's is not
 * @param delimiter what stands between cells; a comma for a format that has none
 */
public record Heading(
    String source,
    int line,
    boolean named,
    boolean ordered,
    Names names,
    List<Field> fields,
    char delimiter) {
  /** The heading of a format that names its columns. */
  public static Heading of(String source, List<Field> fields, boolean ordered) {
    List<String> names = new ArrayList<>();
    for (Field field : fields) {
      names.add(Text.tidy(field.name()));
    }
    Heading heading =
        new Heading(source, 0, true, ordered, new Names(names), List.copyOf(fields), ',');
    if (fields.size() > Names.MAX_COLUMNS) {
      throw heading.fault("the table is past the limit of " + Names.MAX_COLUMNS + " columns");
    }
    return heading;
  }

  public int width() {
    return fields.size();
  }

  public String name(int column) {
    return names.list.get(column);
  }

  public Field.Type type(int column) {
    return fields.get(column).type();
  }

  /** The columns up to the last that has a name. A delimiter at each line's end leaves one more. */
  public int namedWidth() {
    int width = width();
    while (width > 0 && fields.get(width - 1).name().isEmpty()) {
      width--;
    }
    return width;
  }

  /** The names of those columns that another table does not have. */
  public List<String> lackingIn(Heading other) {
    List<String> lacking = new ArrayList<>(names.list.subList(0, namedWidth()));
    lacking.removeIf(name -> other.names.named(name) >= 0);
    return lacking;
  }

  /** A fault of the table as a whole. */
  public MalformedFileException fault(String reason) {
    return new MalformedFileException(source, 0, reason);
  }
}
