package org.polytron.internal.encode;

import java.util.Arrays;
import java.util.List;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;

/**
 * The way from a raw row to a model's inputs.
 *
 * @param schema what the raw row's features are
 * @param encodings each member reads one of these
 */
public record Encoder(Schema schema, List<Encoding> encodings) {
  /** Copies the list, and checks that each encoding takes the schema's rows. */
  public Encoder {
    encodings = List.copyOf(encodings);
    for (Encoding encoding : encodings) {
      if (encoding.scaling().features() != schema.features()) {
        throw new InvalidDataException(
            "not a valid model: the scaling and the schema differ in width");
      }
    }
  }

  /** Whether no column is centred, so that a sparse row loses nothing as floats. */
  public boolean keepsZeros() {
    return encodings.stream()
        .flatMapToDouble(encoding -> Arrays.stream(encoding.scaling().centres()))
        .allMatch(centre -> centre == 0);
  }

  public Encoder(Schema schema, Scaling scaling) {
    this(schema, List.of(new Encoding(scaling)));
  }
}
