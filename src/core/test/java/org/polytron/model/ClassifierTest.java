package org.polytron.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/** A model made by hand: class a has one neuron, and class b has two that are alike. */
class ClassifierTest {
  private final Matrix weights =
      Matrix.of(new float[] {1, 0, 0}, new float[] {0, 1, 1}, new float[] {0.5f, 0, 0});

  private Model parts(Method method, List<String> labels, boolean sparse) {
    return Model.ofLayer(
        new Rule(method),
        labels,
        new Encoder(new Schema.Plain(2), Scaling.identity(2, sparse)),
        NeuronLayout.of(1, 2),
        weights);
  }

  private ProbabilisticClassifier model(boolean sparse) {
    return (ProbabilisticClassifier) parts(Method.CCE, List.of("a", "b"), sparse).classifier();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClassHasTheSumOfItsNeuronsProbabilities(boolean sparse) {
    ProbabilisticClassifier model = model(sparse);
    float[] row = {2, 2};
    float a = (float) (Math.exp(0.5) / (Math.exp(0.5) + 2));
    assertThat(model.neuronScores(row)).containsExactly(2.5f, 2, 2);
    assertThat(model.probabilities(row))
        .containsExactly(new float[] {a, 1 - a}, within(1e-6f))
        .isEqualTo(model.probabilities(new double[] {2, 2}))
        .isEqualTo(model.probabilities(new int[] {0, 1, 7}, new float[] {2, 2, 9}));
    assertThat(model.predict(row)).isEqualTo("b");
    assertThat(model.top(row, 5)).extracting(Classifier.Candidate::label).containsExactly("b", "a");
    assertThat(model.predict(new float[][] {{3, 0}, {0, 3}})).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBadRowIsRefusedAndSpoilsNoLaterOne(boolean sparse) {
    ProbabilisticClassifier model = model(sparse);
    Map.of(
            "expected 2 features, found 3", new float[3],
            "feature 2 is missing", new float[] {1, Float.NaN},
            "infinite", new float[] {Float.NEGATIVE_INFINITY, 1})
        .forEach((message, row) -> {
          assertThatThrownBy(() -> model.predict(row))
              .isInstanceOf(InvalidDataException.class)
              .hasMessageContaining(message);
          assertThat(model.neuronScores(new float[] {1, 0})).containsExactly(1.5f, 0, 0);
          assertThat(model.predict(new float[] {1, 0})).isEqualTo("a");
        });
  }

  @Test
  void partsThatDoNotFitAreRefused() {
    assertThatThrownBy(() -> parts(Method.CCE, List.of("1", "1.0"), false))
        .hasMessageContaining("repeated");
    assertThatThrownBy(() -> parts(Method.CCE, List.of("a"), false))
        .hasMessageContaining("differ in number");
    assertThatThrownBy(() -> parts(Method.CE, List.of("a", "b"), false))
        .hasMessageContaining("one neuron a class");
    weights.set(2, 2, Float.NaN);
    assertThatThrownBy(() -> model(false)).hasMessageContaining("not finite");
  }
}
