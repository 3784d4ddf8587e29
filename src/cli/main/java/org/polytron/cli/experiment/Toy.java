package org.polytron.cli.experiment;

import java.util.Arrays;
import java.util.Locale;
import org.polytron.data.Dataset;

/** The three problems of both papers that no line divides. Inputs are -1 and +1. */
public enum Toy {
  XOR("XOR", 2, "-- ++", "-+ +-"),
  MS81("M&S'81", 3, "--+ -++ +--", "-+- +-+ ++-"),
  PARITY("3-bit parity", 4, "--- -++ +-+ ++-", "--+ -+- +-- +++");

  private final String title;
  private final int neurons;
  private final String patterns;

  Toy(String title, int neurons, String first, String second) {
    this.title = title;
    this.neurons = neurons;
    this.patterns = first + " " + second;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String title() {
    return title;
  }

  /** The neurons a class that the CCE paper gives it. */
  int neurons() {
    return neurons;
  }

  /** The rows, with the labels 1 and 2. */
  public Dataset data() {
    String[] signs = patterns.split(" ", -1);
    float[][] rows = new float[signs.length][signs[0].length()];
    int[] labels = new int[rows.length];
    Arrays.setAll(labels, i -> i < rows.length / 2 ? 1 : 2);
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows[i].length; j++) {
        rows[i][j] = signs[i].charAt(j) == '+' ? 1 : -1;
      }
    }
    return Dataset.of(rows, labels);
  }
}
