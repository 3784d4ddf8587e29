package org.polytron.cli.experiment;

import java.util.List;
import java.util.Locale;

/**
 * One method's result on one data set.
 *
 * @param setting what cross-validation chose; without accuracies, why the method has no result
 * @param searchRows the rows that it was chosen on, if they were a sample; else 0
 * @param accuracies on the test data, one for each seed
 * @param seconds the wall time of the search and of all final fits
 */
public record Cell(String setting, long searchRows, List<Double> accuracies, double seconds) {
  public boolean failed() {
    return accuracies.isEmpty();
  }

  /** NaN if the method failed. */
  public double mean() {
    return accuracies.stream().mapToDouble(a -> a).average().orElse(Double.NaN);
  }

  /** The sample standard deviation; NaN for fewer than two seeds. */
  public double deviation() {
    double mean = mean();
    double squares = accuracies.stream().mapToDouble(a -> (a - mean) * (a - mean)).sum();
    return accuracies.size() < 2 ? Double.NaN : Math.sqrt(squares / (accuracies.size() - 1));
  }

  /** The setting, and the sample that it was chosen on. */
  public String choice() {
    return searchRows == 0 ? setting : setting + ", chosen on " + searchRows + " rows";
  }

  /** The mean in percent, with the deviation if there is one. */
  public String summary() {
    String spread =
        accuracies.size() < 2 ? "" : String.format(Locale.ROOT, " ± %.2f", 100 * deviation());
    return failed() ? "none" : String.format(Locale.ROOT, "%.2f", 100 * mean()) + spread;
  }
}
