package org.polytron.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Effects;
import org.polytron.internal.predict.Explainer;
import org.polytron.internal.predict.Predictor;
import org.polytron.internal.rows.FeatureGroups;
import org.polytron.model.Classifier;
import org.polytron.model.Explanation;

/** How much each column and each word moves a model's predictions, on a sample of some rows. */
public final class Importance {
  private static final int SAMPLE_ROWS = 2000;
  private static final int WORDS_A_ROW = 20;

  /** A word of a column, and a label that it speaks for. */
  record Word(String column, String word, String label) {}

  final FeatureGroups groups;
  final Dataset sample;
  private final Map<Integer, Double> byColumn = new TreeMap<>();
  private final Map<Word, Double> byWord = new LinkedHashMap<>();

  /** Sums on one thread, so that the order and the result are always the same. */
  public Importance(Classifier model, Dataset data) {
    Explainer explainer = Predictor.of(model).explainer();
    this.groups = Predictor.of(model).groups();
    this.sample = data.sample(SAMPLE_ROWS, 0);
    Predictor.of(model)
        .scan(
            sample,
            1,
            batch -> {
              int[] classes = IntStream.range(0, batch.size()).map(batch::predictedClass).toArray();
              explainer.effects(
                  batch, classes, (effects, row) -> add(effects, model.labels().get(classes[row])));
            });
  }

  private void add(Effects effects, String label) {
    effects.forEachColumn((column, effect) ->
        byColumn.merge(column, (double) Math.abs(effect) / sample.rows(), Double::sum));
    for (Explanation.Reason reason : effects.strongest(WORDS_A_ROW)) {
      if (!reason.word().isEmpty()) {
        byWord.merge(
            new Word(reason.column(), reason.word(), label), (double) reason.effect(), Double::sum);
      }
    }
  }

  /** The columns that have any effect, the most important first. */
  List<Integer> ranked() {
    return byColumn.keySet().stream()
        .filter(column -> of(column) > 0)
        .sorted(Comparator.comparingDouble(column -> -of(column)))
        .toList();
  }

  /** The mean size of a column's effect. */
  double of(int column) {
    return byColumn.getOrDefault(column, 0.0);
  }

  /** The same for each column that has any, by name and in order. */
  public Map<String, Double> byName() {
    Map<String, Double> named = new LinkedHashMap<>();
    ranked().forEach(column -> named.put(groups.column(column).name(), of(column)));
    return named;
  }

  /** The words of a column that did most for each label. */
  Map<String, List<String>> words(String column, int most) {
    Map<String, List<String>> words = new TreeMap<>();
    byWord.entrySet().stream()
        .filter(entry -> entry.getKey().column.equals(column) && entry.getValue() > 0)
        .sorted(Map.Entry.<Word, Double>comparingByValue().reversed())
        .forEach(entry ->
            words
                .computeIfAbsent(entry.getKey().label, label -> new ArrayList<>())
                .add(entry.getKey().word));
    words.replaceAll((label, all) -> all.subList(0, Math.min(most, all.size())));
    return words;
  }
}
