package org.polytron.io;

import org.polytron.data.InvalidDataException;

/** A data or model file that cannot be used. The message gives the file, the line and the cause. */
public final class MalformedFileException extends InvalidDataException {
  private static final long serialVersionUID = 1;

  private final String file;
  private final long line;
  private final String reason;

  public MalformedFileException(String file, long line, String reason) {
    super(file + (line > 0 ? ", line " + line : "") + ": " + reason);
    this.file = file;
    this.line = line;
    this.reason = reason;
  }

  /** The file as it was named, or "standard input". */
  public String file() {
    return file;
  }

  /** The line, counted from 1; 0 if the file has no lines or the fault is not in one of them. */
  public long line() {
    return line;
  }

  /** The cause, without the place. */
  public String reason() {
    return reason;
  }
}
