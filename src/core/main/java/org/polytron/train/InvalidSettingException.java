package org.polytron.train;

/** A setting or an option that is out of range, or that does not go with another. */
public final class InvalidSettingException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public InvalidSettingException(String message) {
    super(message);
  }
}
