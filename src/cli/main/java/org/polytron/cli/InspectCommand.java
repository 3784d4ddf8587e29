package org.polytron.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.cli.option.DataReader;
import org.polytron.cli.option.ModelAndData;
import org.polytron.cli.option.OutputFiles;
import org.polytron.cli.option.ThreadsOption;
import org.polytron.cli.report.Importance;
import org.polytron.cli.report.InspectionPage;
import org.polytron.cli.report.NeuronProfiles;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;
import org.polytron.model.Evaluator;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code polytron inspect}. */
@Command(
    description =
        "Write an HTML page of each column's importance and curve, what each neuron wins, and the confusion matrix.")
@SuppressWarnings("NullAway.Init")
final class InspectCommand extends Subcommand {
  @Mixin ModelAndData files;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PAGE",
      description = "Where to write the page. Default: the model's name and .html.")
  @Nullable Path output;

  @Option(
      names = "--image",
      paramLabel = "HxW",
      description = "Draw rows as images of this height and width. Default: only for IDX data.")
  @Nullable String image;

  @Mixin ThreadsOption threads;

  @Override
  void run(Terminal terminal) throws IOException {
    Classifier model = ModelFiles.load(files.modelFile);
    Path page = output == null ? Path.of(files.modelFile + ".html") : output;
    files.outputs().check(page, "html", "htm");
    Schema.Image shape = shape(model.schema());
    Dataset data =
        new DataReader(terminal, threads.count())
            .read(files.dataFile, files.readOptions(model).withLabelsRequired(false));
    if (data.rows() == 0) {
      throw new InvalidSettingException(files.dataFile + " has no rows");
    }
    NeuronProfiles profiles = new NeuronProfiles(model, data, threads.count());
    Evaluation evaluation =
        data.isLabelled() ? new Evaluator(model, threads.count()).add(data).result() : null;
    Importance importance = model.method().hasProbabilities() ? new Importance(model, data) : null;
    OutputFiles.write(
        page,
        file ->
            new InspectionPage(profiles, shape).write(files.title(), evaluation, importance, file));
    terminal.println(Text.fact("rows", data.rows()));
    if (evaluation != null) {
      terminal.println(Text.fact("accuracy", Text.percent(evaluation.accuracy())));
    }
    terminal.println(
        Text.fact("dead neurons", profiles.dead() + " of " + profiles.layout().neurons()));
    if (importance != null) {
      terminal.println(
          Text.fact("most important", Text.some(List.copyOf(importance.byName().keySet()))));
    }
    terminal.println(Text.fact("page", page));
  }

  private Schema.@Nullable Image shape(Schema schema) {
    if (image == null) {
      return schema instanceof Schema.Image own ? own : null;
    }
    Matcher sides = Pattern.compile("(\\d{1,4})x(\\d{1,4})").matcher(image);
    Schema.Image shape =
        sides.matches()
            ? new Schema.Image(Integer.parseInt(sides.group(1)), Integer.parseInt(sides.group(2)))
            : null;
    if (shape == null || shape.features() != schema.features()) {
      throw new InvalidSettingException(
          "--image: expected HxW whose product is the model's "
              + schema.features()
              + " features, found "
              + image);
    }
    return shape;
  }
}
