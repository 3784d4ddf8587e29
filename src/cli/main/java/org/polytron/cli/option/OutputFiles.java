package org.polytron.cli.option;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Failure;
import org.polytron.cli.console.Faults;
import org.polytron.io.AtomicFiles;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.train.InvalidSettingException;

/** Checks a command's outputs before its work starts. */
public final class OutputFiles {
  /** The endings by which other programs tell a file's format. */
  private static final Set<String> FORMATS =
      Set.of(
          "csv tsv parquet json jsonl ndjson arff xls xlsx ods npy npz onnx pmml pkl pickle joblib h5 feather arrow orc avro html htm pdf png jpg svg zip gz bz2 xz zst"
              .split(" "));

  /** Writes one file. */
  public interface Writer {
    void write(Path file) throws IOException;
  }

  private final List<Path> inputs = new ArrayList<>();
  private final List<Path> outputs = new ArrayList<>();

  /** Takes the files that the command reads; null stands for an option that was not given. */
  public OutputFiles(@Nullable Path... read) {
    this(List.of(), read);
  }

  /** The same, with the files of one data set. */
  public OutputFiles(List<Path> data, @Nullable Path... others) {
    List<@Nullable Path> read = new ArrayList<>(data);
    read.addAll(Arrays.asList(others));
    for (Path input : read) {
      if (input != null && isDash(input) && inputs.contains(input)) {
        throw new InvalidSettingException("standard input can be read only once");
      } else if (input != null) {
        inputs.add(input);
      }
    }
  }

  /**
   * Refuses an output that is unwritable, an input, another output, or named for a format that it
   * will not have. Null passes.
   *
   * @param formats the endings of the names of what is written
   */
  public OutputFiles check(@Nullable Path output, String... formats) throws IOException {
    if (output == null) {
      return this;
    }
    if (isDash(output)) {
      throw new InvalidSettingException("an output needs a file's name, and - is not one");
    }
    AtomicFiles.checkWritable(output, inputs);
    String name = String.valueOf(output.getFileName()).toLowerCase(Locale.ROOT);
    String ending = name.substring(name.lastIndexOf('.') + 1);
    if (name.contains(".") && FORMATS.contains(ending) && !List.of(formats).contains(ending)) {
      throw new InvalidSettingException(
          "cannot write "
              + output
              + ": this output is "
              + (formats.length == 0
                  ? "in Polytron's own format"
                  : formats[0].toUpperCase(Locale.ROOT))
              + ", and its name says ."
              + ending
              + (formats.length == 0 ? "; for ONNX or NumPy, use polytron export" : ""));
    }
    if (!AtomicFiles.isDevice(output)) {
      Path real =
          Files.exists(output)
              ? output.toRealPath()
              : output
                  .toAbsolutePath()
                  .resolveSibling(".")
                  .toRealPath()
                  .resolve(output.getFileName());
      if (outputs.contains(real)) {
        throw new InvalidSettingException(
            "cannot write " + output + " twice; give each output a name of its own");
      }
      outputs.add(real);
    }
    return this;
  }

  /** Writes a checked output. If that fails, as on a full disk, the input is not at fault. */
  public static void write(Path file, Writer writer) {
    try {
      writer.write(file);
    } catch (IOException e) {
      throw new Failure("cannot write " + file + ": " + Faults.message(e), e);
    }
  }

  /** Saves a model that took work to make. If its place fails, it goes to a temporary file. */
  public static void saveModel(Classifier model, Path file) {
    try {
      write(file, _ -> ModelFiles.save(model, file));
    } catch (Failure failure) {
      throw new Failure(failure.getMessage() + rescue(model), failure);
    }
  }

  private static String rescue(Classifier model) {
    try {
      Path spare = Files.createTempFile("polytron-", ".model");
      ModelFiles.save(model, spare);
      return "; the model is in " + spare + " instead";
    } catch (IOException e) {
      return "; the temporary folder failed too";
    }
  }

  /** The file whose name is an output's and a suffix; null if that is absent or a device. */
  public static @Nullable Path beside(@Nullable Path output, String suffix) {
    return output != null && !AtomicFiles.isDevice(output) ? Path.of(output + suffix) : null;
  }

  public static boolean isDash(Path file) {
    return file.toString().equals("-");
  }
}
