package org.polytron.cli.experiment;

import java.util.Locale;

/** The five methods of the CCE paper's Table 1, in the order of its columns. */
public enum Contender {
  LVQ,
  SVM,
  AAMSE,
  CE,
  CCE;

  /** Its name in flags, JSON and file names. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its name in a table. */
  public String title() {
    return this == SVM ? "Linear SVM" : name();
  }
}
