package org.polytron.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serial;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.model.ProbabilisticClassifier;

/** A model that travels as its model file, under Java's serialisation and Kryo's alike. */
final class PortableClassifier implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final byte[] file;
  private transient volatile @Nullable ProbabilisticClassifier loaded;

  PortableClassifier(Classifier classifier) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      ModelFiles.save(classifier, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.file = out.toByteArray();
  }

  ProbabilisticClassifier get() {
    ProbabilisticClassifier classifier = loaded;
    if (classifier == null) {
      try {
        classifier = (ProbabilisticClassifier) ModelFiles.load(new ByteArrayInputStream(file));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      loaded = classifier;
    }
    return classifier;
  }
}
