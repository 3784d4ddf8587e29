package org.polytron.internal.setting;

import static org.polytron.model.Method.AAMSE;
import static org.polytron.model.Method.CCE;
import static org.polytron.model.Method.CE;
import static org.polytron.model.Method.DIVA;
import static org.polytron.model.Method.LVQ;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Scale;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;
import org.polytron.train.Activation;
import org.polytron.train.FineTuning;
import org.polytron.train.Init;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Optimizer;
import org.polytron.train.Outputs;
import org.polytron.train.Recipe;
import org.polytron.train.Schedule;
import org.polytron.train.SelfConnections;

/**
 * The settings that decide a model's weights. Flags, their help, {@code set(name, value)}, the
 * moves of a search and provenance all derive from the declarations here.
 *
 * @param <T> the type of its values
 */
public final class Setting<T> {
  /** How a search varies a number: by a factor within bounds, and to 0 too if it can be off. */
  public record Step(int rank, double factor, double least, double most, boolean canBeOff) {}

  private static final List<Setting<?>> DECLARED = new ArrayList<>();

  /** Every setting, in the order of their declarations. */
  public static final List<Setting<?>> ALL = Collections.unmodifiableList(DECLARED);

  public static final Setting<Recipe> RECIPE =
      declare("recipe", Kind.choice(Recipe.class), Recipe.PAPER)
          .help(
              "Whether the settings that you leave open come from the data (the default) or from the CCE paper.");
  public static final Setting<Double> EFFORT =
      declare("effort", Kind.number(0.01, 1000), 1.0)
          .of(CCE, CE)
          .fixed()
          .help(
              "Spend about this many times the default recipe's work, on more epochs, members, width and candidates.");
  public static final Setting<List<Candidate>> CANDIDATES =
      declare("candidates", Kind.list(Kind.choice(Candidate.class), 16), List.of())
          .of(CCE, CE)
          .fixed()
          .help(
              "The named candidates to train, which are then kept or blended by their out-of-fold loss.");
  public static final Setting<Integer> MEMBERS =
      declare("members", Kind.count(1, 1000), 1)
          .of(CCE, CE)
          .fixed()
          .searched(10, 2, 1, 20)
          .help(
              "The models that each candidate averages, each stopped early on a fold of its own.");
  public static final Setting<Integer> FOLDS =
      declare("folds", Kind.count(0, 100_000), 0)
          .of(CCE, CE)
          .help(
              "Deal the rows into N folds, of which each member holds one out; 0 holds none out.");
  public static final Setting<Boolean> REFIT =
      declare("refit", Kind.onOff(), false)
          .of(CCE, CE)
          .fixed()
          .help("Keep one model that trains on all rows, and let the members only score it.");
  public static final Setting<Scale> SCALE =
      declare("scale", Kind.choice(Scale.class), Scale.MAX)
          .fixed()
          .help("How each feature is scaled.");
  public static final Setting<Integer> BINS =
      declare("bins", Kind.count(0, 1024), 0)
          .of(CCE, CE)
          .fixed()
          .searched(2, 2, 2, 512)
          .help(
              "Give each numeric column a free curve over N quantile bins, and a flag for missing cells; 0 gives neither.");
  public static final Setting<List<Integer>> HIDDEN =
      declare("hidden", Kind.list(Kind.count(1, 1 << 16), 16), List.of())
          .of(CCE, CE, DIVA)
          .paper(DIVA, List.of(64))
          .fixed()
          .searched(1, 2, 8, 512)
          .help("The widths of hidden layers, such as 64,64.");
  public static final Setting<Activation> ACTIVATION =
      declare("activation", Kind.choice(Activation.class), Activation.RELU)
          .of(CCE, CE)
          .fixed()
          .help("The first hidden layer's. A gated unit multiplies its ReLU by a second score.");

  public static final Setting<PerClass> NEURONS =
      declare("neurons", Kind.countPerClass(NeuronLayout.MAX_NEURONS), PerClass.of(6))
          .of(CCE, CE, LVQ)
          .fixed()
          .searched(1, 2, 1, 256)
          .help(
              "Neurons (for lvq, prototypes) a class: a number, or a list such as a=2,b=8. Always 1 for ce.");
  public static final Setting<Integer> ROWS_PER_NEURON =
      declare("rows-per-neuron", Kind.count(0, Integer.MAX_VALUE), 0)
          .of(CCE, CE)
          .fixed()
          .help("Give a class at most one neuron for N of its rows; 0 sets no bound.");
  public static final Setting<Double> CONTRAST =
      declare("contrast", Kind.number(1, NeuronLayout.MAX_CONTRAST), 1.0)
          .of(CCE, CE)
          .fixed()
          .help(
              "Raise each class's share to this power, in the loss and the probabilities. High values give smooth boundaries.");
  public static final Setting<Init> INIT =
      declare("init", Kind.choice(Init.class), Init.UNIFORM)
          .of(CCE, CE, LVQ)
          .fixed()
          .help(
              "Start the weights near zero (for lvq, at random rows), or at each class's k-means centres.");
  public static final Setting<Double> INIT_SCALE =
      declare("init-scale", Kind.number(0, 1e6), 0.01)
          .of(CCE, CE, AAMSE, DIVA)
          .fixed()
          .searched(8, 2, 1e-3, 100)
          .help("The size of the starting weights.");
  public static final Setting<Optimizer> OPTIMIZER =
      declare("optimizer", Kind.choice(Optimizer.class), Optimizer.SGD)
          .of(CCE, CE, DIVA)
          .help("How a gradient moves the weights; pa is passive-aggressive.");
  public static final Setting<Integer> EPOCHS =
      declare("epochs", Kind.count(1, 1_000_000), 200)
          .searched(2, 2, 1, 5000)
          .help("Passes over the data.");
  public static final Setting<Integer> BATCH =
      declare("batch", Kind.count(1, Integer.MAX_VALUE), 1)
          .of(CCE, CE, AAMSE, DIVA)
          .searched(7, 0.5, 1, 16384)
          .help("Rows in one step.");
  public static final Setting<Double> RATE =
      declare("rate", Kind.number(1e-30, Float.MAX_VALUE), 0.1)
          .paper(AAMSE, 0.001)
          .paper(LVQ, 0.03)
          .searched(4, 2.5, 1e-12, 100)
          .help("The first or the peak learning rate.");
  public static final Setting<Double> RATE_FACTOR =
      declare("rate-factor", Kind.number(0, 1e3), 1.0)
          .of(CCE, CE)
          .help(
              "A factor on the rate for this run alone. An update takes it from how many of all rows so far are new.");
  public static final Setting<Double> BIAS_RATE =
      declare("bias-rate", Kind.number(0, 1e3), 1.0)
          .of(CCE, CE)
          .help("A factor on the steps of the biases.");
  public static final Setting<Schedule> SCHEDULE =
      declare("schedule", Kind.choice(Schedule.class), Schedule.GEOMETRIC)
          .of(CCE, CE, DIVA)
          .help(
              "Multiply the rate by --rate-decay each epoch, or warm up and then fall in a line to zero.");
  public static final Setting<Double> RATE_DECAY =
      declare("rate-decay", Kind.number(1e-3, 1), 0.95)
          .of(CCE, CE, AAMSE, DIVA)
          .help("The factor on the rate after each epoch.");
  public static final Setting<Double> WEIGHT_DECAY =
      declare("weight-decay", Kind.number(0, 1e3), 0.0)
          .of(CCE, CE, DIVA)
          .searched(5, 4, 1e-5, 1)
          .help("Each step divides the weights by 1 + rate x this.");
  public static final Setting<Double> NOISE =
      declare("noise", Kind.number(0, 100), 0.0)
          .of(CCE, CE)
          .searched(3, 1.6, 0.05, 3)
          .help("The deviation of the noise on each input, relative to its typical size.");
  public static final Setting<Double> DROPOUT =
      declare("dropout", Kind.number(0, 0.99), 0.0)
          .of(CCE, CE)
          .searched(6, 1.4, 0.1, 0.9)
          .help("The share of the inputs that each step sets to zero.");
  public static final Setting<Double> HIDDEN_DROPOUT =
      declare("hidden-dropout", Kind.number(0, 0.99), 0.0)
          .of(CCE, CE, DIVA)
          .searched(6, 1.6, 0.05, 0.6)
          .help("The same for the outputs of the hidden layers.");
  public static final Setting<Double> GAIN_RATE =
      declare("gain-rate", Kind.number(0, 1e3), 0.0)
          .of(CCE, CE)
          .searched(7, 2, 0.25, 16)
          .help(
              "Learn a gain on each input, at this factor on the rate, which mutes inputs that tell nothing; 0 learns none.");
  public static final Setting<Double> AVERAGE =
      declare("average", Kind.number(0, 1e6), 0.0)
          .of(CCE, CE)
          .searched(11, 2, 0.5, 16)
          .help(
              "Validate and keep a running mean of the weights over about this many epochs; 0 keeps the last weights.");
  public static final Setting<Double> SKIP =
      declare("skip", Kind.number(0, 1), 0.0)
          .of(CCE, CE)
          .help("Leave rows whose loss is below this out of the update.");
  public static final Setting<Double> TEMPERATURE =
      declare("temperature", Kind.number(1e-3, 1e3), 1.0)
          .of(CCE, CE)
          .searched(9, 1.3, 0.05, 20)
          .help("Divide the finished weights by this, which softens the probabilities.");
  public static final Setting<PerClass> CLASS_WEIGHTS =
      declare("class-weights", Kind.weightPerClass(1e12), PerClass.of(1))
          .help("'balanced', or a list such as a=1,b=2.5.");
  public static final Setting<String> POSITIVE =
      declare("positive", Kind.label(), "auto")
          .help(
              "Which of two classes F1, average precision and a threshold are about. It changes no weight. auto takes 1, yes or true; else a class with under 40 rows in 100; else the last.");
  public static final Setting<Double> VALIDATION_SHARE =
      declare("validation-share", Kind.number(0, 0.9), 0.0)
          .help("Hold this share of the rows out as validation data.");
  public static final Setting<Integer> PATIENCE =
      declare("patience", Kind.count(0, Integer.MAX_VALUE), 0)
          .help(
              "Stop after N epochs without a better validation score, and keep the best; 0 never stops early.");
  public static final Setting<Long> SEED =
      declare("seed", Kind.anyCount(), 0L).help("The seed of every random choice.");
  public static final Setting<Outputs> OUTPUTS =
      declare("outputs", Kind.choice(Outputs.class), Outputs.LINEAR)
          .of(AAMSE)
          .fixed()
          .help("The output units.");
  public static final Setting<SelfConnections> SELF_CONNECTIONS =
      declare("self-connections", Kind.choice(SelfConnections.class), SelfConnections.ON)
          .of(AAMSE)
          .help("Whether a feature may help to reconstruct itself.");
  public static final Setting<FineTuning> FINE_TUNING =
      declare("fine-tuning", Kind.choice(FineTuning.class), FineTuning.LVQ1)
          .of(LVQ)
          .help("The rule that follows OLVQ1.");

  final int index = DECLARED.size();
  private final String name;
  private final Kind<T> kind;

  /** The methods that take it, each with its value under the paper's recipe. */
  private final Map<Method, T> paper = new EnumMap<>(Method.class);

  private boolean fixed;
  private @Nullable Step step;
  private String help = "";

  private Setting(String name, Kind<T> kind) {
    this.name = name;
    this.kind = kind;
  }

  private static <T> Setting<T> declare(String name, Kind<T> kind, T paper) {
    Setting<T> setting = new Setting<>(name, kind);
    for (Method method : Method.values()) {
      setting.paper(method, paper);
    }
    DECLARED.add(setting);
    return setting;
  }

  private Setting<T> of(Method... methods) {
    paper.keySet().retainAll(List.of(methods));
    return this;
  }

  private Setting<T> fixed() {
    fixed = true;
    return this;
  }

  /** The rank orders the settings by how much they tend to matter. */
  private Setting<T> searched(int rank, double factor, double least, double most) {
    step = new Step(rank, factor, least, most, Double.valueOf(0).equals(paper.get(CCE)));
    return this;
  }

  private Setting<T> paper(Method method, T value) {
    paper.put(method, value);
    return this;
  }

  /** Its value under the paper's recipe, for a method that takes it. */
  public T paper(Method method) {
    return Objects.requireNonNull(paper.get(method), name);
  }

  private Setting<T> help(String text) {
    help = text;
    return this;
  }

  /** A line of help, with its values under the paper's recipe. */
  public String help() {
    T usual = paper.values().iterator().next();
    StringBuilder text = new StringBuilder(help).append(" Paper: ").append(print(usual));
    paper.forEach((method, value) ->
        text.append(value.equals(usual) ? "" : "; for " + spell(method) + " " + print(value)));
    return usual instanceof Recipe ? help : text + ".";
  }

  /** The setting of this name, or null. */
  public static @Nullable Setting<?> named(String name) {
    for (Setting<?> setting : ALL) {
      if (setting.name.equals(name)) {
        return setting;
      }
    }
    return null;
  }

  /** A constant as a flag's value spells it. */
  public static String spell(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public String name() {
    return name;
  }

  /** What stands for a value in the help. */
  public String placeholder() {
    return kind.placeholder();
  }

  public Set<Method> methods() {
    return Collections.unmodifiableSet(paper.keySet());
  }

  /** Whether a stored model has fixed it for whoever goes on from that model. */
  public boolean isFixedByModel() {
    return fixed;
  }

  /** How a search varies it; null if it does not. */
  public @Nullable Step step() {
    return step;
  }

  T map(T value, DoubleUnaryOperator change) {
    return kind.mapper().apply(value, change);
  }

  T parse(String text) {
    try {
      return check(kind.parser().apply(text));
    } catch (IllegalArgumentException malformed) {
      throw refusal(text);
    }
  }

  T check(T value) {
    if (!kind.allows().test(value)) {
      throw refusal(print(value));
    }
    return value;
  }

  String print(T value) {
    return kind.printer().apply(value);
  }

  private InvalidSettingException refusal(String found) {
    return new InvalidSettingException(name + ": expected " + kind.expected() + ", found " + found);
  }
}
