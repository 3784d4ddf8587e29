package org.polytron.internal.fit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.Epoch;
import org.polytron.train.TrainingState;

/**
 * A whole run, between two steps.
 *
 * @param outline the model without its members; its provenance has the facts about the data
 * @param plan the settings that repeat the run
 * @param fingerprint a hash of the training data
 */
public record RunState(
    Model outline, Settings plan, List<MemberState> members, long fingerprint, List<Epoch> history)
    implements TrainingState {
  /** The rows of an online run, which has no end. */
  public static final long ENDLESS = Long.MAX_VALUE;

  /** An empty array of this name marks a state that was migrated from format version 1. */
  public static final String VERSION_ONE = "version-1";

  /** Copies the lists, and checks that the members fit the outline. */
  public RunState {
    members = List.copyOf(members);
    history = List.copyOf(history);
    if (members.isEmpty()) {
      throw NamedArrays.misfit("members");
    }
    for (MemberState member : members) {
      member.design().check(outline.labels(), outline.encoder(), outline.rule());
    }
  }

  public static RunState of(TrainingState state) {
    return (RunState) state;
  }

  /** The same run at a later point. */
  public RunState with(List<MemberState> later, List<Epoch> epochs) {
    return new RunState(outline, plan, later, fingerprint, epochs);
  }

  @Override
  public double done() {
    return members.stream()
        .mapToDouble(member -> (double) member.step() / member.steps())
        .average()
        .orElse(0);
  }

  /**
   * The model of these members, with a record of the settings that trained them. A setting in which
   * candidates differ stands once for each, after its name.
   */
  public Model model(List<Member> trained) {
    Map<String, Settings> candidates = new LinkedHashMap<>();
    for (Member member : trained) {
      candidates.putIfAbsent(member.design().candidate(), member.design().settings());
    }
    Map<String, String> record = new LinkedHashMap<>();
    for (Setting<?> setting : trained.get(0).design().settings().list()) {
      Set<String> values = new LinkedHashSet<>();
      candidates.values().forEach(settings -> values.add(settings.text(setting)));
      if (values.size() == 1 || setting.equals(Setting.CANDIDATES)) {
        record.put(setting.name(), String.join(",", values));
      } else {
        candidates.forEach(
            (name, settings) -> record.put(name + "." + setting.name(), settings.text(setting)));
      }
    }
    record.putAll(outline.provenance());
    record.put("version", Version.current());
    List<Member> sorted = new ArrayList<>(trained);
    sorted.sort(Comparator.comparingDouble(member -> -member.design().share()));
    return outline.keeping(sorted).recording(record);
  }
}
