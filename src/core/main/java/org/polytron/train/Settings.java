package org.polytron.train;

import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.polytron.data.Scale;

/**
 * Immutable, checked values for some or all settings. They are kept as the text of their flags, so
 * a run that is printed, stored or sent elsewhere repeats exactly.
 */
record Settings(Map<Setting, String> values) {
  static final Settings NONE = new Settings(Map.of());

  /** The paper's protocol, in which everything that the paper does not use is off. */
  static final Settings PAPER =
      NONE.with(Setting.RECIPE, Recipe.PAPER)
          .with(Setting.SCALE, Scale.MAX)
          .with(Setting.METRIC, Metric.NONE)
          .with(Setting.NEURONS, 6)
          .with(Setting.ROWS_PER_NEURON, 0)
          .with(Setting.CONTRAST, 1)
          .with(Setting.INIT, Init.UNIFORM)
          .with(Setting.INIT_SCALE, 0.01)
          .with(Setting.OPTIMIZER, Optimizer.SGD)
          .with(Setting.EPOCHS, 200)
          .with(Setting.BATCH, 1)
          .with(Setting.RATE, 0.1)
          .with(Setting.BIAS_RATE, 1)
          .with(Setting.SCHEDULE, Schedule.GEOMETRIC)
          .with(Setting.RATE_DECAY, 0.95)
          .with(Setting.WEIGHT_DECAY, 0)
          .with(Setting.NOISE, 0)
          .with(Setting.DROPOUT, 0)
          .with(Setting.SKIP, 0)
          .with(Setting.TEMPERATURE, 1)
          .with(Setting.CLASS_WEIGHTS, 1)
          .with(Setting.VALIDATION_SHARE, 0)
          .with(Setting.PATIENCE, 0)
          .with(Setting.SEED, 0);

  /** The settings among a model's provenance. */
  static Settings from(Map<String, String> provenance) {
    Settings settings = NONE;
    for (Setting setting : Setting.values()) {
      String value = provenance.get(setting.flag());
      settings = value == null ? settings : settings.with(setting, value);
    }
    return settings;
  }

  Settings with(Setting setting, String value) {
    return new Settings(Map.of(setting, setting.check(value))).over(this);
  }

  Settings with(Setting setting, double value) {
    return with(setting, Setting.plain(value));
  }

  Settings with(Setting setting, Enum<?> choice) {
    return with(setting, Setting.spell(choice));
  }

  /** These settings, and the defaults for those that are open. */
  Settings over(Settings defaults) {
    Map<Setting, String> merged = new EnumMap<>(Setting.class);
    merged.putAll(defaults.values);
    merged.putAll(values);
    return new Settings(merged);
  }

  /** Only the listed ones of these settings. */
  Settings only(Setting... kept) {
    Settings some = NONE;
    for (Setting setting : kept) {
      some = some.with(setting, text(setting));
    }
    return some;
  }

  boolean has(Setting setting) {
    return values.containsKey(setting);
  }

  String text(Setting setting) {
    return Objects.requireNonNull(values.get(setting), setting.name());
  }

  double number(Setting setting) {
    return Double.parseDouble(text(setting));
  }

  int count(Setting setting) {
    return Integer.parseInt(text(setting));
  }

  long seed() {
    return Long.parseLong(text(Setting.SEED));
  }

  <E extends Enum<E>> E choice(Setting setting, Class<E> type) {
    return Enum.valueOf(type, text(setting).toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  boolean is(Setting setting, Enum<?> choice) {
    return Setting.spell(choice).equals(values.get(setting));
  }

  Map<String, String> flags() {
    Map<String, String> flags = new LinkedHashMap<>();
    for (Map.Entry<Setting, String> entry : values.entrySet()) {
      flags.put(entry.getKey().flag(), entry.getValue());
    }
    return Collections.unmodifiableMap(flags);
  }

  /** The fewest flags that repeat these complete settings: those that differ from the paper's. */
  Map<String, String> shortFlags() {
    return shortFlags(PAPER);
  }

  /** The same for a method whose paper recipe is given. */
  Map<String, String> shortFlags(Settings paper) {
    Map<String, String> flags = new LinkedHashMap<>(with(Setting.RECIPE, Recipe.PAPER).flags());
    for (Setting setting : paper.values.keySet()) {
      if (setting != Setting.RECIPE) {
        flags.remove(setting.flag(), paper.text(setting));
      }
    }
    return Collections.unmodifiableMap(flags);
  }
}
