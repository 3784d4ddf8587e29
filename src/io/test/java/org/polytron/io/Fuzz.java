package org.polytron.io;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.model.Classifier;

/**
 * Targets for Jazzer; docs/architecture.md has the command. Any input must be read, and then read
 * alike under its own schema, or else be refused with a {@link MalformedFileException}.
 */
public final class Fuzz {
  private static final Path FOLDER = folder();
  private static final ReadOptions OPTIONS = ReadOptions.defaults().withNotes(_ -> {});
  private static final List<Schema> SCHEMAS =
      List.of(
          new Schema.Indexed(3, 1),
          new Schema.Image(2, 2),
          new Schema.Table(
              List.of(new Schema.Column("x", List.of()), new Schema.Column("y", List.of("a", "b"))),
              "label"));

  private Fuzz() {}

  /** Fuzzes the LIBSVM reader. */
  public static final class Libsvm {
    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read(write("data.libsvm", bytes));
    }
  }

  /** Fuzzes the CSV reader. */
  public static final class Csv {
    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read(write("data.csv", bytes));
    }
  }

  /** Fuzzes the reader that the content chooses, and so the one that the corpus leads to. */
  public static final class Any {
    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read(write("data", bytes));
    }
  }

  /** Fuzzes the IDX reader. The first byte says how many of the rest are the labels' file. */
  public static final class Idx {
    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      if (bytes.length > 0) {
        int split = Math.min(bytes.length, 1 + (bytes[0] & 0xff));
        write("labels", Arrays.copyOfRange(bytes, 1, split));
        read(write("images", Arrays.copyOfRange(bytes, split, bytes.length)));
      }
    }
  }

  /** Fuzzes the model file, whose length and checksum are first put right. */
  public static final class Model {
    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      byte[] file = bytes.length < 24 ? bytes : Models.resealed(bytes);
      Classifier model;
      try {
        model = ModelFiles.load(new ByteArrayInputStream(file));
      } catch (MalformedFileException _) {
        return;
      }
      // Loading migrates old files and drops unknown parts, so only a saved model keeps its bytes.
      byte[] saved = Models.bytes(model);
      byte[] again = Models.bytes(ModelFiles.load(new ByteArrayInputStream(saved)));
      check(Arrays.equals(saved, again), "the model is saved as other bytes");
      check(
          model.schema().featureNames().size() == model.schema().features(),
          "the features and their names differ in number");
    }
  }

  /** A new file each time, since some file systems flush one that is overwritten. */
  private static Path write(String name, byte[] bytes) throws IOException {
    Files.deleteIfExists(FOLDER.resolve(name));
    return Files.write(FOLDER.resolve(name), bytes);
  }

  private static void read(Path file) throws IOException {
    Dataset data = readOrNull(file, OPTIONS);
    if (data != null) {
      Dataset again = Datasets.read(file, OPTIONS.withSchema(data.schema()));
      check(again.rows() == data.rows(), "the number of rows depends on the schema");
      check(again.labels().equals(data.labels()), "the labels depend on the schema");
      for (int row = 0; row < data.rows() && data.features() < 10_000; row++) {
        double[] one = data.row(row);
        double[] other = again.row(row);
        for (int j = 0; j < one.length; j++) {
          check(
              Float.compare((float) one[j], (float) other[j]) == 0, "a row depends on the schema");
        }
      }
    }
    for (Schema schema : SCHEMAS) {
      ReadOptions options = OPTIONS.withSchema(schema).withLabelsRequired(false);
      Dataset strict = readOrNull(file, options);
      Dataset lenient =
          readOrNull(
              file,
              options.withSkipped(
                  (record, fault) -> check(strict == null, "a sound record is skipped")));
      check(
          strict == null || (lenient != null && lenient.rows() == strict.rows()),
          "skipping loses a row");
    }
  }

  private static Dataset readOrNull(Path file, ReadOptions options) throws IOException {
    try {
      return Datasets.read(file, options);
    } catch (MalformedFileException _) {
      return null;
    }
  }

  private static void check(boolean condition, String fault) {
    if (!condition) {
      throw new AssertionError(fault);
    }
  }

  private static Path folder() {
    try {
      return Files.createTempDirectory("polytron-fuzz");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
