package org.polytron.internal.predict;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row's probabilities by label, which cost nothing until they are asked for. Immutable. */
final class ClassProbabilities extends AbstractMap<String, Double> {
  /** Each label's place, in order. All rows of a model share it. */
  private final Map<String, Integer> places;

  private final float[] probabilities;

  ClassProbabilities(Map<String, Integer> places, float[] probabilities) {
    this.places = places;
    this.probabilities = probabilities;
  }

  @Override
  public @Nullable Double get(Object label) {
    Integer place = places.get(label);
    return place == null ? null : Double.valueOf(probabilities[place]);
  }

  @Override
  public int size() {
    return places.size();
  }

  @Override
  public Set<Entry<String, Double>> entrySet() {
    Map<String, Double> all = new LinkedHashMap<>();
    places.forEach((label, place) -> all.put(label, (double) probabilities[place]));
    return Collections.unmodifiableMap(all).entrySet();
  }
}
