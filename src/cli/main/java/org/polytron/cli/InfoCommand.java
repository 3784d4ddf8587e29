package org.polytron.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.polytron.cli.console.Json;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.cli.summary.ModelSummary;
import org.polytron.data.Schema;
import org.polytron.internal.predict.Model;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code polytron info}. */
@Command(description = "Describe a model: its input, its classes and how it was trained.")
@SuppressWarnings("NullAway.Init")
final class InfoCommand extends Subcommand {
  @Parameters(paramLabel = "MODEL", description = "A model file.")
  Path modelFile;

  @Option(names = "--json", description = "Print the description as one JSON object.")
  boolean json;

  @Override
  void run(Terminal terminal) throws IOException {
    Classifier model = ModelFiles.load(modelFile);
    if (json) {
      Json.print(terminal, members(model));
      return;
    }
    terminal.println(Text.fact("model", ModelSummary.line(model)));
    terminal.println(Text.fact("input", describe(model.schema())));
    List<List<String>> classes = new ArrayList<>();
    classes.add(List.of("class", "neurons"));
    int[] neurons = Model.of(model).neuronsPerClass();
    for (int k = 0; k < model.labels().size(); k++) {
      classes.add(List.of(model.labels().get(k), Integer.toString(neurons[k])));
    }
    terminal.print("\n" + Text.table(classes) + "\ntrained with\n");
    model
        .provenance()
        .forEach((name, value) -> terminal.println(Text.fact("  %-22s".formatted(name), value)));
  }

  private static Map<String, Object> members(Classifier model) {
    Map<String, Object> json = ModelSummary.members(model);
    String rows = model.provenance().getOrDefault("rows", "");
    json.put(
        "rows", rows.matches("\\d{1,18}") ? (Object) Long.valueOf(rows) : OptionalDouble.empty());
    json.put("labels", model.labels());
    json.put(
        "neurons_per_class", Arrays.stream(Model.of(model).neuronsPerClass()).boxed().toList());
    json.put("input", describe(model.schema()));
    if (model.schema() instanceof Schema.Table table) {
      json.put("feature_names", table.featureNames());
      json.put("ignored_columns", table.ignored());
    }
    json.put("trained_with", model.provenance());
    return json;
  }

  private static String describe(Schema schema) {
    if (schema instanceof Schema.Image image) {
      return "images " + image.height() + " high and " + image.width() + " wide";
    } else if (schema instanceof Schema.Indexed indexed) {
      return "sparse rows whose indices count from " + indexed.base();
    } else if (schema instanceof Schema.Table table) {
      return "the columns "
          + Text.some(table.columns().stream().map(Schema.Column::name).toList())
          + (table.label() == null ? "" : ", with labels in '" + table.label() + "'")
          + (table.ignored().isEmpty() ? "" : "; ignored " + Text.some(table.ignored()));
    }
    return "rows of " + schema.features() + " numbers";
  }
}
