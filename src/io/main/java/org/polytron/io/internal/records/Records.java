package org.polytron.io.internal.records;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;

/** A table with types. Its faults are thrown as an InvalidDataException without the place. */
public interface Records {
  /** What the file says of a column. */
  enum Type {
    NUMBER,
    /** One of some names. */
    NOMINAL,
    /** A string, which may be a category, prose, a date or an id. */
    STRING,
    TEXT,
    /** What its cells plainly show, such as dates or lists. */
    EVIDENT,
    /** What cannot be a feature or a label. Its cells are empty. */
    UNUSABLE
  }

  /** A column. The description is for a refusal, such as "a map". */
  record Field(String name, Type type, String description) {
    public Field(String name, Type type) {
      this(name, type, "");
    }
  }

  /** The reader that the module polytron-parquet provides. */
  interface Parquet {
    Records open(FileChannel file) throws IOException;
  }

  List<Field> fields();

  /** The line of the first record, if each is a line; else 0. */
  long firstLine();

  /** Goes back to before the first record. */
  void rewind() throws IOException;

  /** Writes the next record's cells, or none for a line that has no record. False at the end. */
  boolean next(RecordWriter out) throws IOException;
}
