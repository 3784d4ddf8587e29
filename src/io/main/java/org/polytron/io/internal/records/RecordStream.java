package org.polytron.io.internal.records;

import java.io.IOException;
import java.io.InputStream;
import org.polytron.data.InvalidDataException;
import org.polytron.io.MalformedFileException;

/** Records as CSV: a header, and then a line for each. */
public final class RecordStream extends InputStream {
  private final String name;
  private final Records records;
  private final RecordWriter writer = new RecordWriter();
  private int position;
  private long count;

  public RecordStream(String name, Records records, boolean again) throws IOException {
    this.name = name;
    this.records = records;
    if (again) {
      records.rewind();
    }
    for (Records.Field field : records.fields()) {
      writer.text(field.name());
    }
    writer.endRecord();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] bytes, int at, int length) throws IOException {
    if (position == writer.length) {
      position = 0;
      writer.length = 0;
      for (boolean more = true; more && writer.length < length; ) {
        more = next();
      }
    }
    int copied = Math.min(length, writer.length - position);
    System.arraycopy(writer.bytes, position, bytes, at, copied);
    position += copied;
    return copied == 0 && length > 0 ? -1 : copied;
  }

  private boolean next() throws IOException {
    try {
      writer.beginRecord();
      boolean found = records.next(writer);
      if (found) {
        writer.endRecord();
        count++;
      }
      return found;
    } catch (InvalidDataException e) {
      boolean lines = records.firstLine() > 0;
      throw e instanceof MalformedFileException
          ? e
          : new MalformedFileException(
              name,
              lines ? records.firstLine() + count : 0,
              (lines ? "" : "row " + (count + 1) + ": ") + e.getMessage());
    }
  }
}
