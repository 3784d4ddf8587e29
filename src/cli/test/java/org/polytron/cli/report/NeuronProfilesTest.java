package org.polytron.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

class NeuronProfilesTest {
  /** Neuron 0 wins where the first feature is larger, neuron 2 where the second is, and 1 never. */
  private static NeuronProfiles profiles(boolean sparse) {
    Matrix weights =
        Matrix.of(
            new float[] {1, 0, 0}, new float[] {0, 0, 1}, new float[3], new float[] {0, -1, 0});
    Classifier model =
        Model.ofLayer(
                new Rule(Method.CCE),
                List.of("0", "1"),
                new Encoder(new Schema.Plain(3), Scaling.identity(3, sparse)),
                NeuronLayout.of(2, 1),
                weights)
            .classifier();
    return new NeuronProfiles(
        model, Dataset.of(new float[][] {{2, 0, 1}, {6, 0, 1}, {0, 3, 1}}, new int[] {0, 0, 1}), 1);
  }

  @Test
  void countsAndAveragesTheRowsThatEachNeuronWins() {
    for (NeuronProfiles profiles : List.of(profiles(false), profiles(true))) {
      assertThat(List.of(profiles.wins(0), profiles.wins(1), profiles.wins(2)))
          .containsExactly(2L, 0L, 1L);
      assertThat(profiles.dead()).isEqualTo(1);
      assertThat(List.of(profiles.mean(0, 0), profiles.mean(2, 1), profiles.mean(1)))
          .containsExactly(4.0, 3.0, 1.0);
      assertThat(profiles.telling(2, 3)).containsExactly(1, 0);
    }
  }

  @Test
  void theMontageIsWhiteWhereANeuronIsDead() {
    BufferedImage montage = new MeanImages(profiles(false), new Schema.Image(1, 3)).montage(1);
    assertThat(montage.getRGB(1, 0) & Pictures.WHITE).isZero();
    assertThat(montage.getRGB(1, 2) & Pictures.WHITE).isEqualTo(Pictures.WHITE);
  }
}
