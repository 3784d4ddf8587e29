package org.polytron.cli.experiment;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.polytron.cli.experiment.ToyRuns.Variant;

/** The toy experiments of both papers. Each list has an entry for each {@link Toy}. */
public record Toys(List<ToyRuns> cce, List<ToyRuns> diva, Map<Variant, List<ToyRuns>> variants) {
  public static Toys run() {
    Map<Variant, List<ToyRuns>> variants = new LinkedHashMap<>();
    for (Variant variant : Variant.all()) {
      variants.put(
          variant, Arrays.stream(Toy.values()).map(toy -> ToyRuns.aamse(toy, variant)).toList());
    }
    return new Toys(
        Arrays.stream(Toy.values()).map(ToyRuns::cce).toList(),
        Arrays.stream(Toy.values()).map(ToyRuns::diva).toList(),
        variants);
  }

  /** AAMSE as its paper ran it. */
  public List<ToyRuns> aamse() {
    return Objects.requireNonNull(variants.get(Variant.PAPER));
  }
}
