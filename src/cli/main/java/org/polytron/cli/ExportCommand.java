package org.polytron.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.option.OutputFiles;
import org.polytron.io.ModelFiles;
import org.polytron.io.export.NumpyExport;
import org.polytron.io.export.OnnxExport;
import org.polytron.model.Classifier;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code polytron export}. */
@Command(description = "Write a model as an ONNX graph or as NumPy arrays.")
@SuppressWarnings("NullAway.Init")
final class ExportCommand extends Subcommand {
  @Parameters(paramLabel = "MODEL", description = "A model file.")
  Path modelFile;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The file to write. Its name ends in .onnx or .npz, which chooses the format.")
  Path output;

  @Override
  void run(Terminal terminal) throws IOException {
    String name = output.toString().toLowerCase(Locale.ROOT);
    if (!name.endsWith(".onnx") && !name.endsWith(".npz")) {
      throw new InvalidSettingException(
          "output: expected a name that ends in .onnx or .npz, found " + output);
    }
    new OutputFiles(modelFile).check(output, "onnx", "npz");
    Classifier model = ModelFiles.load(modelFile);
    if (name.endsWith(".onnx")) {
      OutputFiles.write(output, file -> OnnxExport.write(model, file));
    } else {
      OutputFiles.write(output, file -> NumpyExport.write(model, file));
    }
    terminal.note("wrote " + output);
  }
}
