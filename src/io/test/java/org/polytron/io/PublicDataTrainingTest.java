package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.model.Classifier;
import org.polytron.train.CceTrainer;
import org.polytron.train.OnlineTrainer;
import org.polytron.train.Recipe;

/** The trainers on the letter data, which they can reach only through this module's readers. */
class PublicDataTrainingTest {
  private Dataset train;
  private Dataset test;

  @BeforeEach
  void read() throws IOException {
    Path letter = Path.of(System.getProperty("polytron.data"), "letter");
    assumeTrue(Files.isDirectory(letter), () -> "no public data in " + letter);
    train = Datasets.read(letter.resolve("train.libsvm.xz"));
    test = Datasets.read(letter.resolve("test.libsvm.xz"), train.schema());
  }

  @Test
  void thePapersRecipeAtRate1ScoresAtLeast91Percent() {
    Classifier model = CceTrainer.builder().recipe(Recipe.PAPER).rate(1).build().fit(train);
    assertThat(model.evaluate(test).accuracy()).isGreaterThanOrEqualTo(0.91);
  }

  @Test
  void onePassiveAggressivePassBeatsOneNeuronAClassByFivePoints() {
    double several = onePass(CceTrainer.builder());
    double one = onePass(CceTrainer.builder().neuronsPerClass(1));
    assertThat(several).isGreaterThanOrEqualTo(one + 0.05);
  }

  private double onePass(CceTrainer.Builder settings) {
    List<String> labels = train.labels();
    try (OnlineTrainer online = settings.scale(Scale.STANDARD).build().online(labels)) {
      return online.partialFit(train).model().evaluate(test).accuracy();
    }
  }
}
