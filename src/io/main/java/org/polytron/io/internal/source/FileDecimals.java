package org.polytron.io.internal.source;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import org.polytron.internal.text.Decimals;

/**
 * Decimals for files, where every number may have an exponent. A library gives the same doubles
 * faster.
 */
public final class FileDecimals extends Decimals {
  public FileDecimals(char mark) {
    super(mark);
  }

  @Override
  protected double parseSlowly(byte[] bytes, int from, int to) {
    return JavaDoubleParser.parseDouble(bytes, from, to - from);
  }
}
