package org.polytron.io.internal.source;

import org.polytron.io.MalformedFileException;

/** Knows where one part of some data lies, once the parts before it have been counted. */
@FunctionalInterface
public interface Places {
  /** The fault of the record at a line of the part, or at a row if it has no lines; from 0. */
  MalformedFileException fault(int line, String reason);
}
