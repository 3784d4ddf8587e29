package org.polytron.cli.console;

import java.util.regex.Pattern;

/** Keeps users' text as text in the CSV that we write. */
public final class Csv {
  private static final Pattern FORMULA = Pattern.compile("^(\\s*[=+@-]|[\t\r])");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern SPECIAL = Pattern.compile("[,;\"\t\r\n]|^\\s|\\s$|^$");

  private Csv() {}

  /** A cell, quoted if need be, with an apostrophe before what a spreadsheet would compute. */
  public static String cell(String text) {
    boolean formula = FORMULA.matcher(text).find() && !NUMBER.matcher(text).matches();
    String safe = formula ? "'" + text : text;
    return SPECIAL.matcher(safe).find() ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
  }
}
