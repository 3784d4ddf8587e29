package org.polytron.io.internal.objects;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.polytron.io.internal.columns.CellColumn;
import org.polytron.io.internal.columns.Field;

/** Copies the rows of a query, which can be gone through only once. */
public final class JdbcColumns {
  private JdbcColumns() {}

  /** The rows after the cursor, under their columns' labels. */
  public static ObjectColumns of(ResultSet rows) throws SQLException {
    ResultSetMetaData meta = rows.getMetaData();
    ObjectColumns table = new ObjectColumns();
    int width = meta.getColumnCount();
    for (int j = 1; j <= width; j++) {
      // Some drivers declare one type and give another, so only a string's type is believed.
      table.add(meta.getColumnLabel(j), Field.Type.STRING, new CellColumn());
    }
    while (rows.next()) {
      int row = table.addRow();
      for (int j = 0; j < width; j++) {
        table.set(table.column(j), row, plain(rows.getObject(j + 1)));
      }
    }
    return table;
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    return switch (value) {
      case java.sql.Date day -> day.toLocalDate();
      case java.sql.Time time -> time.toLocalTime();
      case java.sql.Array list -> list.getArray();
      case java.sql.Clob text -> text.getSubString(1, Math.toIntExact(text.length()));
      case null, default -> value;
    };
  }
}
