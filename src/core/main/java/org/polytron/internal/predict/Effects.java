package org.polytron.internal.predict;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.polytron.data.Schema;
import org.polytron.internal.rows.FeatureGroups;
import org.polytron.internal.text.Terms;
import org.polytron.model.Explanation;

/** What each of one row's columns and words adds to the log odds of a class. */
public final class Effects {
  /** Stands for the words that training never saw, whose runs of letters may still count. */
  private static final String OTHER_WORDS = "(other words)";

  private final FeatureGroups groups;
  private final Map<Integer, float[]> byColumn = new HashMap<>();
  private final Map<Integer, float[]> byTerm = new HashMap<>();

  Effects(FeatureGroups groups) {
    this.groups = groups;
  }

  void addFeature(int feature, float effect) {
    addColumn(groups.columnOf(feature), effect);
    if (groups.isOfText(feature)) {
      byTerm.computeIfAbsent(feature, _ -> new float[1])[0] += effect;
    }
  }

  void addColumn(int column, float effect) {
    byColumn.computeIfAbsent(column, _ -> new float[1])[0] += effect;
  }

  /** Hands over each column that has an effect, text as a whole. */
  public void forEachColumn(BiConsumer<Integer, Float> visitor) {
    byColumn.forEach((column, effect) -> visitor.accept(column, effect[0]));
  }

  /** The k strongest, with a text's words one by one. */
  public List<Explanation.Reason> strongest(int k) {
    List<Explanation.Reason> reasons = new ArrayList<>();
    forEachColumn((place, effect) -> {
      Schema.Column column = groups.column(place);
      if (column.content() instanceof Schema.Words) {
        words(place)
            .forEach((word, own) -> reasons.add(new Explanation.Reason(column.name(), word, own)));
      } else if (effect != 0) {
        reasons.add(new Explanation.Reason(column.name(), "", effect));
      }
    });
    reasons.sort((one, other) -> Float.compare(Math.abs(other.effect()), Math.abs(one.effect())));
    return reasons.subList(0, Math.min(k, reasons.size()));
  }

  /** A pair's or a run's effect is shared equally among the text's words that have it. */
  private Map<String, Float> words(int column) {
    Map<String, Float> terms = new LinkedHashMap<>();
    Map<String, Float> words = new LinkedHashMap<>();
    byTerm.forEach((feature, effect) -> {
      if (groups.columnOf(feature) == column) {
        (groups.isTerm(feature) ? terms : words).put(groups.nameInText(feature), effect[0]);
      }
    });
    Map<String, List<String>> owners = Terms.owners(terms.keySet());

    terms.forEach((term, effect) -> {
      List<String> own = owners.getOrDefault(term, List.of(OTHER_WORDS));
      own.forEach(word -> words.merge(word, effect / own.size(), Float::sum));
    });
    return words;
  }
}
