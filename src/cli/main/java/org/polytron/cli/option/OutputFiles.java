package org.polytron.cli.option;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Failure;
import org.polytron.cli.console.Faults;
import org.polytron.io.AtomicFiles;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.train.InvalidSettingException;

/** Checks a command's outputs before its work starts. */
public final class OutputFiles {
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

  /** Refuses an output that is unwritable, an input or another output. Null passes. */
  public OutputFiles check(@Nullable Path output) throws IOException {
    if (output == null) {
      return this;
    }
    if (isDash(output)) {
      throw new InvalidSettingException("an output needs a file's name, and - is not one");
    }
    AtomicFiles.checkWritable(output, inputs);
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
