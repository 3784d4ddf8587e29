package org.polytron.io.internal.table;

import java.io.IOException;
import java.util.List;

/** A table in any format, whose rows can be read again and again. */
public interface TableSource {
  Heading heading();

  /** Hands the rows that a pass asks for to its sinks. */
  void read(Pass pass) throws IOException;

  /** The summaries of the first rows, with these marks of missing cells. */
  default Survey glance(List<String> marks) throws IOException {
    return Surveyor.glance(this, marks);
  }

  /** This table, or another if a survey of all its rows shows that its heading was wrong. */
  default TableSource revised(Survey whole) throws IOException {
    return this;
  }

  /** Whether numbers below the first rows may show a decimal mark, and can be looked at twice. */
  default boolean mayShowMarkLater() {
    return false;
  }

  /** What the last pass has passed over or assumed, a line each. */
  default List<String> notes() {
    return List.of();
  }
}
