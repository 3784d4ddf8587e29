package org.polytron.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.polytron.Blobs;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

class EvaluationTest {
  /** Its one feature is the log of the odds of "yes". */
  private final Classifier odds =
      Model.ofLayer(
              new Rule(Method.CE),
              List.of("yes", "no"),
              new Encoder(new Schema.Plain(1), Scaling.identity(1, false)),
              NeuronLayout.of(1, 1),
              Matrix.of(new float[] {1, 0}, new float[] {0, 0}))
          .classifier();

  private static Dataset rows(double[] chancesOfYes, String... labels) {
    double[][] rows = new double[labels.length][1];
    for (int i = 0; i < rows.length; i++) {
      rows[i][0] = Math.log(chancesOfYes[i] / (1 - chancesOfYes[i]));
    }
    return Dataset.of(rows, labels);
  }

  @Test
  void everyFigureIsAsWorkedOutByHand() {
    Evaluation result =
        odds.evaluate(
            rows(new double[] {0.9, 0.9, 0.25, 0.25, 0.25}, "yes", "no", "no", "no", "yes"));
    assertThat(result.accuracy()).isEqualTo(0.6);
    assertThat(result.confusionMatrix()).isDeepEqualTo(new long[][] {{1, 1}, {1, 2}});
    assertThat(result.logLoss().orElseThrow())
        .isCloseTo(-Math.log(0.9 * 0.1 * 0.75 * 0.75 * 0.25) / 5, within(1e-6));
    assertThat(result.calibrationError().orElseThrow())
        .isCloseTo((2 * (0.9 - 0.5) + 3 * (0.75 - 2.0 / 3)) / 5, within(1e-6));
  }

  @Test
  void anUnknownLabelIsANamedErrorThatTheLossLeavesOut() {
    Evaluation result =
        odds.evaluate(rows(new double[] {0.9, 0.9, 0.9, 0.9}, "yes", "maybe", "yes", "no"));
    assertThat(result.accuracy()).isEqualTo(0.5);
    assertThat(result.unknownLabels()).containsExactly("maybe");
    assertThat(result.classes())
        .extracting(Evaluation.ClassResult::precision)
        .containsExactly(0.5, 0.0, 0.0);
    assertThat(result.classes())
        .extracting(Evaluation.ClassResult::recall)
        .containsExactly(1.0, 0.0, 0.0);
    assertThat(result.logLoss().orElseThrow())
        .isCloseTo(-Math.log(0.9 * 0.9 * 0.1) / 3, within(1e-6));
  }

  @Test
  void aHopelessRowHasItsTrueLossAndNotAnInfiniteOne() {
    assertThat(odds.evaluate(Dataset.of(new float[][] {{5000}}, new String[] {"no"})).logLoss())
        .hasValue(5000);
  }

  @Test
  void neitherPiecesNorThreadsChangeTheResult() {
    Dataset data = Blobs.of(9000, 8, 1).data();
    Classifier model =
        Blobs.trainer().epochs(1).neuronsPerClass(90).build().fit(data.sample(60, 1));
    Evaluator pieces =
        new Evaluator(model, 1)
            .add(data.select(77, i -> i))
            .add(data.select(9000 - 77, i -> i + 77));
    assertThat(pieces.result()).isEqualTo(new Evaluator(model, 3).add(data).result());
  }

  @Test
  void dataWithNoRowsOrNoLabelsIsRefused() {
    DatasetBuilder unlabelled = new DatasetBuilder();
    unlabelled.add(new float[] {1}, null, 1);
    assertThatThrownBy(() -> odds.evaluate(unlabelled.build()))
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("no labels");
    assertThatThrownBy(new Evaluator(odds, 1)::result)
        .isInstanceOf(InvalidDataException.class)
        .hasMessageContaining("no rows");
  }
}
