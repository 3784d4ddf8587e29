package org.polytron.train;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.polytron.data.Scale;
import org.polytron.kernel.NeuronLayout;

/** The settings that decide a model's weights, each with the values that it allows. */
enum Setting {
  RECIPE(Recipe.values()),
  SCALE(Scale.values()),
  METRIC(Metric.values()),
  NEURONS(Kind.COUNT_PER_CLASS, 1, NeuronLayout.MAX_NEURONS),
  ROWS_PER_NEURON(Kind.COUNT, 0, Integer.MAX_VALUE),
  CONTRAST(Kind.NUMBER, 1, NeuronLayout.MAX_CONTRAST),
  INIT(Init.values()),
  INIT_SCALE(Kind.NUMBER, 0, 1e6),
  OPTIMIZER(Optimizer.values()),
  EPOCHS(Kind.COUNT, 1, 1_000_000),
  BATCH(Kind.COUNT, 1, Integer.MAX_VALUE),
  RATE(Kind.NUMBER, 1e-30, Float.MAX_VALUE),
  BIAS_RATE(Kind.NUMBER, 0, 1e3),
  SCHEDULE(Schedule.values()),
  RATE_DECAY(Kind.NUMBER, 1e-3, 1),
  WEIGHT_DECAY(Kind.NUMBER, 0, 1e3),
  NOISE(Kind.NUMBER, 0, 100),
  DROPOUT(Kind.NUMBER, 0, 0.99),
  SKIP(Kind.NUMBER, 0, 1),
  TEMPERATURE(Kind.NUMBER, 1e-3, 1e3),
  CLASS_WEIGHTS(Kind.WEIGHT_PER_CLASS, 0, 1e12),
  VALIDATION_SHARE(Kind.NUMBER, 0, 0.9),
  PATIENCE(Kind.COUNT, 0, Integer.MAX_VALUE),
  SEED(Kind.COUNT, Long.MIN_VALUE, Long.MAX_VALUE),
  OUTPUTS(Outputs.values()),
  SELF_CONNECTIONS(SelfConnections.values()),
  FINE_TUNING(FineTuning.values());

  /** The class weights that give every class the same total. */
  static final String BALANCED = "balanced";

  private enum Kind {
    CHOICE,
    COUNT,
    NUMBER,
    COUNT_PER_CLASS,
    WEIGHT_PER_CLASS
  }

  private final Kind kind;
  private final double min;
  private final double max;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> choices = new ArrayList<>();

  Setting(Enum<?>[] options) {
    this(Kind.CHOICE, 0, 0);
    for (Enum<?> option : options) {
      choices.add(spell(option));
    }
  }

  Setting(Kind kind, double min, double max) {
    this.kind = kind;
    this.min = min;
    this.max = max;
  }

  /** One of CCE's settings. */
  static Setting named(String flag) {
    return named(flag, "CCE", Settings.PAPER);
  }

  /** One of the settings that a method has a default for. */
  static Setting named(String flag, String method, Settings defaults) {
    for (Setting setting : values()) {
      if (setting.flag().equals(flag) && defaults.has(setting)) {
        return setting;
      }
    }
    throw new InvalidSettingException("there is no setting '" + flag + "' for " + method);
  }

  static String spell(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String flag() {
    return spell(this);
  }

  /** The value as it is stored, if it is allowed. */
  String check(String value) {
    String text = kind == Kind.CHOICE ? value.toLowerCase(Locale.ROOT) : value;
    try {
      if (allows(text)) {
        return text;
      }
    } catch (NumberFormatException e) {
      throw new InvalidSettingException(refusal(value));
    }
    throw new InvalidSettingException(refusal(value));
  }

  private boolean allows(String text) {
    return switch (kind) {
      case CHOICE -> choices.contains(text);
      case COUNT -> within((double) Long.parseLong(text));
      case NUMBER -> within(Double.parseDouble(text));
      case COUNT_PER_CLASS, WEIGHT_PER_CLASS -> {
        if (kind == Kind.WEIGHT_PER_CLASS && text.equals(BALANCED)) {
          yield true;
        }
        boolean allowed = true;
        for (double value : PerClass.parse(text).values()) {
          allowed &= within(value) && (kind == Kind.WEIGHT_PER_CLASS || value == Math.rint(value));
        }
        yield allowed;
      }
    };
  }

  private boolean within(double value) {
    return value >= min && value <= max;
  }

  private String refusal(String value) {
    String range = " from " + plain(min) + " to " + plain(max);
    String expected =
        switch (kind) {
          case CHOICE -> "one of " + String.join(", ", choices);
          case COUNT -> "a whole number" + range;
          case NUMBER -> "a number" + range;
          case COUNT_PER_CLASS -> "a whole number" + range + ", or a list such as a=2,b=8";
          case WEIGHT_PER_CLASS -> BALANCED + ", or a list such as a=1,b=2.5 of numbers" + range;
        };
    return flag() + ": expected " + expected + ", found " + value;
  }

  /** A number with no needless fraction. */
  static String plain(double value) {
    return value == (long) value ? Long.toString((long) value) : Double.toString(value);
  }
}
