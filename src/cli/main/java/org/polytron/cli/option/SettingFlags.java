package org.polytron.cli.option;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.polytron.cli.console.Text;
import org.polytron.internal.setting.Setting;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A flag for each {@link Setting}. Values stay text until the settings parse them. */
public final class SettingFlags {
  private final Map<Setting<?>, OptionSpec> options = new LinkedHashMap<>();

  public void addTo(CommandSpec spec) {
    for (Setting<?> setting : Setting.ALL) {
      boolean all = setting.methods().size() == Method.values().length;
      OptionSpec option =
          OptionSpec.builder("--" + setting.name())
              .type(String.class)
              .paramLabel(setting.placeholder())
              .description((all ? "" : "[" + methods(setting) + "] ") + setting.help())
              .order(100 + options.size())
              .build();
      spec.addOption(option);
      options.put(setting, option);
    }
  }

  /** The flags that the user gave. One that the method does not take is refused. */
  public Map<String, String> given(Method method) {
    Map<String, String> given = new LinkedHashMap<>();
    for (Setting<?> setting : Setting.ALL) {
      String value = Objects.requireNonNull(options.get(setting)).getValue();
      if (value != null && !setting.methods().contains(method)) {
        throw new InvalidSettingException(
            "--"
                + setting.name()
                + " does not apply to --method "
                + Setting.spell(method)
                + "; it is for "
                + methods(setting));
      } else if (value != null) {
        given.put(setting.name(), value);
      }
    }
    if (method == Method.CE) {
      given.putIfAbsent("neurons", "1");
    }
    return given;
  }

  /** Settings as they would be typed in a shell. */
  public static String asTyped(Map<String, String> settings) {
    List<String> words = new ArrayList<>();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      words.add("--" + setting.getKey() + " " + Text.shellWord(setting.getValue()));
    }
    return String.join(" ", words);
  }

  private static String methods(Setting<?> setting) {
    List<String> names = new ArrayList<>();
    for (Method method : setting.methods()) {
      names.add(Setting.spell(method));
    }
    return String.join(", ", names);
  }
}
