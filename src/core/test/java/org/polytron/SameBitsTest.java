package org.polytron;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.model.Classifier;
import org.polytron.train.AamseTrainer;
import org.polytron.train.CceTrainer;
import org.polytron.train.Init;
import org.polytron.train.Optimizer;
import org.polytron.train.Trainer;

/** The build runs this at each vector width, so all of them train the scalar kernels' weights. */
class SameBitsTest {
  /** Prints a line for each of a range of runs, with a hash of its weights and its loss. */
  static final class Runs {
    public static void main(String[] args) {
      describe().forEach(System.out::println);
    }

    static List<String> describe() {
      List<String> lines = new ArrayList<>();
      for (Dataset data : List.of(Blobs.of(300, 11, 1).data(), Blobs.of(300, 40, 0.15).data())) {
        for (int batch : new int[] {1, 7, 256}) {
          for (Optimizer optimizer : Optimizer.values()) {
            if (optimizer != Optimizer.PA || batch == 1) {
              Classifier model = trainer(optimizer).batch(batch).build().fit(data);
              lines.add(
                  String.join(
                      " ",
                      data.toString(),
                      optimizer.name(),
                      "batch " + batch,
                      "weights " + Parts.weights(model).hashCode(),
                      model.evaluate(data).logLoss().toString()));
            }
          }
        }
        for (Trainer trainer :
            List.of(
                CceTrainer.builder().candidates("layer", "hidden").members(2).epochs(2).build(),
                CceTrainer.builder().candidates("gated").hidden(20, 9).members(1).epochs(2).build(),
                AamseTrainer.diva().epochs(2).build())) {
          Classifier model = trainer.fit(data);
          lines.add(Parts.hash(model) + Arrays.toString(model.classScores(data.row(0))));
        }
      }
      return lines;
    }

    private static CceTrainer.Builder trainer(Optimizer optimizer) {
      CceTrainer.Builder trainer =
          Blobs.trainer()
              .epochs(2)
              .optimizer(optimizer)
              .neuronsPerClass(Map.of("0", 1, "1", 37, "2", 60));
      return optimizer != Optimizer.ADAM
          ? trainer
          : trainer
              .scale(Scale.STANDARD)
              .init(Init.KMEANS)
              .initScale(4)
              .rate(0.05)
              .noise(0.2)
              .dropout(0.2)
              .weightDecay(0.01)
              .skip(0.01);
    }
  }

  @Test
  void trainedWeightsAreThoseOfTheScalarKernels() throws Exception {
    assertThat(Runs.describe())
        .hasSize(26)
        .isEqualTo(ChildJvm.run(Runs.class, "-Dpolytron.kernels=scalar"));
  }
}
