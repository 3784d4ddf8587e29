package org.polytron.internal.setting;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;

/** Immutable, checked values for some or all settings. Their text gives them back exactly. */
public final class Settings {
  public static final Settings NONE = new Settings(new Object[Setting.ALL.size()]);

  private final @Nullable Object[] values;

  private Settings(@Nullable Object[] values) {
    this.values = values;
  }

  /** The CCE paper's protocol for a method, in which all that the paper does not use is off. */
  public static Settings paper(Method method) {
    @Nullable Object[] values = NONE.values.clone();
    for (Setting<?> setting : Setting.ALL) {
      values[setting.index] = setting.methods().contains(method) ? setting.paper(method) : null;
    }
    return new Settings(values);
  }

  /** Settings by the names of their flags. One that the method does not take is refused. */
  public static Settings parse(Method method, Map<String, String> flags) {
    Settings settings = NONE;
    for (Map.Entry<String, String> flag : flags.entrySet()) {
      settings = settings.parse(checkTakes(method, flag.getKey()), flag.getValue());
    }
    return settings;
  }

  /** The setting of a name, which the method must take. */
  public static Setting<?> checkTakes(Method method, String name) {
    Setting<?> setting = Setting.named(name);
    if (setting == null || !setting.methods().contains(method)) {
      throw new InvalidSettingException("there is no setting '" + name + "' for " + method);
    }
    return setting;
  }

  public <T> Settings parse(Setting<T> setting, String text) {
    return with(setting, setting.parse(text));
  }

  public <T> Settings with(Setting<T> setting, T value) {
    @Nullable Object[] changed = values.clone();
    changed[setting.index] = setting.check(value);
    return new Settings(changed);
  }

  public Settings with(Setting<Double> setting, double value) {
    return this.<Double>with(setting, Double.valueOf(value));
  }

  /** The same with each number in a setting's value changed by a function, and then rounded. */
  public <T> Settings map(Setting<T> setting, DoubleUnaryOperator change) {
    return with(setting, setting.map(get(setting), change));
  }

  /** These settings, and the defaults for those that are open. */
  public Settings over(Settings defaults) {
    @Nullable Object[] merged = new Object[values.length];
    for (int i = 0; i < merged.length; i++) {
      merged[i] = values[i] == null ? defaults.values[i] : values[i];
    }
    return new Settings(merged);
  }

  /** Only those of these settings that pass. */
  public Settings only(Predicate<Setting<?>> kept) {
    @Nullable Object[] some = NONE.values.clone();
    for (Setting<?> setting : list()) {
      some[setting.index] = kept.test(setting) ? values[setting.index] : null;
    }
    return new Settings(some);
  }

  /** Those of these settings that others lack, or have another value for. */
  public Settings unlike(Settings others) {
    return only(setting -> !get(setting).equals(others.values[setting.index]));
  }

  /** The settings that have a value. */
  public List<Setting<?>> list() {
    List<Setting<?>> present = new ArrayList<>(Setting.ALL);
    present.removeIf(setting -> !has(setting));
    return present;
  }

  public boolean has(Setting<?> setting) {
    return values[setting.index] != null;
  }

  @SuppressWarnings("unchecked")
  public <T> T get(Setting<T> setting) {
    return (T) Objects.requireNonNull(values[setting.index], setting.name());
  }

  /**
   * A setting's value, or its value in CCE's paper recipe, which is off, if the method lacks it.
   */
  public <T> T getOrOff(Setting<T> setting) {
    return has(setting) ? get(setting) : setting.paper(Method.CCE);
  }

  /** Whether a setting is present and has this value. */
  public <T> boolean is(Setting<T> setting, T value) {
    return value.equals(values[setting.index]);
  }

  public <T> String text(Setting<T> setting) {
    return setting.print(get(setting));
  }

  /** Each setting's text, by its name. */
  public Map<String, String> flags() {
    Map<String, String> flags = new LinkedHashMap<>();
    for (Setting<?> setting : list()) {
      flags.put(setting.name(), text(setting));
    }
    return Collections.unmodifiableMap(flags);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Settings that && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return flags().hashCode();
  }

  @Override
  public String toString() {
    return flags().toString();
  }
}
