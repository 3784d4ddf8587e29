package org.polytron.data;

/**
 * Data that cannot be used as it is. The message names the cause and, if there is one, the cure.
 */
public class InvalidDataException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public InvalidDataException(String message) {
    super(message);
  }

  public InvalidDataException(String message, Throwable cause) {
    super(message, cause);
  }
}
