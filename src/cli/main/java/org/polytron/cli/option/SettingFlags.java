package org.polytron.cli.option;

import static org.polytron.model.Method.AAMSE;
import static org.polytron.model.Method.CCE;
import static org.polytron.model.Method.CE;
import static org.polytron.model.Method.LVQ;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.polytron.cli.console.Text;
import org.polytron.data.Scale;
import org.polytron.model.Method;
import org.polytron.train.FineTuning;
import org.polytron.train.Init;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Metric;
import org.polytron.train.Optimizer;
import org.polytron.train.Outputs;
import org.polytron.train.Recipe;
import org.polytron.train.Schedule;
import org.polytron.train.SelfConnections;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A flag for each setting of each trainer. Values stay text: the trainers' builders check them. */
public final class SettingFlags {
  /** A setting's name, the look of its value, the methods that have it, and its help. */
  public record Flag(String name, String value, List<Method> methods, String help) {}

  private static final List<Method> ALL = List.of(Method.values());
  private static final List<Method> SOFTMAX = List.of(CCE, CE);

  public static final List<Flag> FLAGS =
      List.of(
          new Flag(
              "recipe",
              choices(Recipe.values()),
              ALL,
              "Whether the settings that you leave open come from the data (the default) or from"
                  + " the CCE paper."),
          new Flag(
              "scale", choices(Scale.values()), ALL, "How each feature is scaled. Paper: max."),
          new Flag(
              "metric",
              choices(Metric.values()),
              SOFTMAX,
              "The coordinates to train dense data in: whitened within each class, then stretched once or"
                  + " twice along what a pilot model uses. The model stays one layer. Paper: none."),
          new Flag(
              "neurons",
              "K",
              List.of(CCE, CE, LVQ),
              "Neurons (for lvq, prototypes) a class: a number, or a list such as a=2,b=8. Always 1"
                  + " for ce. Paper: 6."),
          new Flag(
              "rows-per-neuron",
              "N",
              SOFTMAX,
              "Give a class at most one neuron for N of its rows; 0 sets no bound. Paper: 0."),
          new Flag(
              "contrast",
              "G",
              SOFTMAX,
              "Raise each class's share to this power, in the loss and the probabilities. High values give"
                  + " smooth boundaries. Paper: 1."),
          new Flag(
              "init",
              choices(Init.values()),
              List.of(CCE, CE, LVQ),
              "Start the weights near zero (for lvq, at random rows), or at each class's k-means centres. Paper: uniform."),
          new Flag(
              "init-scale",
              "S",
              List.of(CCE, CE, AAMSE),
              "The size of the starting weights. Paper: 0.01."),
          new Flag(
              "optimizer",
              choices(Optimizer.values()),
              SOFTMAX,
              "How a gradient moves the weights; pa is passive-aggressive. Paper: sgd."),
          new Flag("epochs", "N", ALL, "Passes over the data. Paper: 200."),
          new Flag("batch", "B", List.of(CCE, CE, AAMSE), "Rows in one step. Paper: 1."),
          new Flag(
              "rate",
              "R",
              ALL,
              "The first or the peak learning rate. Paper: 0.1; for aamse 0.001, for lvq 0.03."),
          new Flag("bias-rate", "F", SOFTMAX, "A factor on the steps of the biases. Paper: 1."),
          new Flag(
              "schedule",
              choices(Schedule.values()),
              SOFTMAX,
              "Multiply the rate by --rate-decay each epoch, or warm up and then fall in a line to"
                  + " zero. Paper: geometric."),
          new Flag(
              "rate-decay",
              "F",
              List.of(CCE, CE, AAMSE),
              "The factor on the rate after each epoch. Paper: 0.95."),
          new Flag(
              "weight-decay",
              "D",
              SOFTMAX,
              "Each step divides the weights by 1 + rate x D. Paper: 0."),
          new Flag(
              "noise",
              "S",
              SOFTMAX,
              "The deviation of the noise on each input, relative to its typical size. Paper: 0."),
          new Flag(
              "dropout",
              "P",
              SOFTMAX,
              "The share of the inputs that each step sets to zero. Paper: 0."),
          new Flag(
              "skip",
              "L",
              SOFTMAX,
              "Leave rows whose loss is below L out of the update. Paper: 0."),
          new Flag(
              "temperature",
              "T",
              SOFTMAX,
              "Divide the finished weights by T, which softens the probabilities. Paper: 1."),
          new Flag(
              "class-weights",
              "W",
              ALL,
              "'balanced', or a list such as a=1,b=2.5. Default: 1 for each."),
          new Flag(
              "validation-share",
              "P",
              ALL,
              "Hold this share of the rows out as validation data. Default: 0."),
          new Flag(
              "patience",
              "N",
              ALL,
              "Stop after N epochs without a better validation score, and keep the best. Default: 0,"
                  + " which never stops early."),
          new Flag(
              "outputs",
              choices(Outputs.values()),
              List.of(AAMSE),
              "The output units. Default: linear."),
          new Flag(
              "self-connections",
              choices(SelfConnections.values()),
              List.of(AAMSE),
              "Whether a feature may help to reconstruct itself. Paper: on."),
          new Flag(
              "fine-tuning",
              choices(FineTuning.values()),
              List.of(LVQ),
              "The rule that follows OLVQ1. Paper: lvq1."),
          new Flag("seed", "S", ALL, "The seed of every random choice. Default: 0."));

  private final Map<Flag, OptionSpec> options = new LinkedHashMap<>();

  public void addTo(CommandSpec spec) {
    for (Flag flag : FLAGS) {
      OptionSpec option =
          OptionSpec.builder("--" + flag.name())
              .type(String.class)
              .paramLabel(flag.value())
              .description(
                  flag.methods().equals(ALL)
                      ? flag.help()
                      : "[" + methods(flag) + "] " + flag.help())
              .order(100 + options.size())
              .build();
      spec.addOption(option);
      options.put(flag, option);
    }
  }

  /** The settings that the user gave. One that the method does not have is refused. */
  public Map<String, String> given(Method method) {
    Map<String, String> given = new LinkedHashMap<>();
    for (Map.Entry<Flag, OptionSpec> entry : options.entrySet()) {
      Flag flag = entry.getKey();
      String value = entry.getValue().getValue();
      if (value != null) {
        if (!flag.methods().contains(method)) {
          throw notFor("--" + flag.name(), method, methods(flag));
        }
        given.put(flag.name(), value);
      }
    }
    if (method == CE && !given.getOrDefault("neurons", "1").equals("1")) {
      throw new InvalidSettingException(
          "--method ce has one neuron a class; drop --neurons, or use --method cce");
    }
    if (method == CE) {
      given.put("neurons", "1");
    }
    return given;
  }

  /** The refusal of an option that a method does not have. */
  public static InvalidSettingException notFor(String option, Method method, String methods) {
    return new InvalidSettingException(
        option + " does not apply to --method " + Text.spell(method) + "; it is for " + methods);
  }

  /** Settings as they would be typed in a shell. */
  public static String asTyped(Map<String, String> settings) {
    List<String> words = new ArrayList<>();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      words.add("--" + setting.getKey() + " " + Text.shellWord(setting.getValue()));
    }
    return String.join(" ", words);
  }

  private static String methods(Flag flag) {
    return choices(flag.methods().toArray(new Method[0])).replace("|", ", ");
  }

  private static String choices(Enum<?>[] constants) {
    List<String> names = new ArrayList<>();
    for (Enum<?> constant : constants) {
      names.add(Text.spell(constant));
    }
    return String.join("|", names);
  }
}
