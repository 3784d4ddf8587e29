package org.polytron.jmh;

import java.io.IOException;
import java.nio.file.Path;
import org.polytron.data.Dataset;
import org.polytron.io.Datasets;
import org.polytron.train.CceTrainer;

/** Fits the default recipe to each file in turn, and prints each fit's seconds on a line. */
public final class Fits {
  private Fits() {}

  /** The arguments are data files. */
  public static void main(String[] files) throws IOException {
    for (String file : files) {
      Dataset data = Datasets.read(Path.of(file));
      long began = System.nanoTime();
      CceTrainer.builder().build().fit(data);
      System.out.println((System.nanoTime() - began) / 1e9);
    }
  }
}
