package org.polytron.cli.option;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.polytron.io.ReadOptions;
import org.polytron.model.Classifier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of a command that applies a saved model to data, as a mixin. */
@SuppressWarnings("NullAway.Init")
public final class ModelAndData {
  @Parameters(index = "0", paramLabel = "MODEL", description = "A model file.")
  public Path modelFile;

  @Parameters(index = "1", paramLabel = "DATA", description = DataReader.HELP)
  public Path dataFile;

  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "The column of the labels, by name or number. Default: as in training.")
  @Nullable String label;

  @Option(
      names = "--ignore",
      paramLabel = "COLUMN",
      split = ",",
      description = "Columns to leave out. Needed only where they have no names.")
  List<String> ignored = new ArrayList<>();

  @Mixin LayoutOptions layout = new LayoutOptions();

  /** The title of a page about the two. */
  public String title() {
    return modelFile.getFileName() + " on " + dataFile.getFileName();
  }

  /** A check of outputs against all that the command reads. */
  public OutputFiles outputs() {
    return new OutputFiles(modelFile, dataFile, layout.labelFile);
  }

  public ReadOptions readOptions(Classifier model) {
    return layout.readOptions().withSchema(model.schema()).withLabel(label).withIgnored(ignored);
  }
}
