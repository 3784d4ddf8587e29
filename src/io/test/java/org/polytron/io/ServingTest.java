package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.internal.predict.Model;
import org.polytron.model.Classifier;
import org.polytron.model.Prediction;
import org.polytron.model.ProbabilisticClassifier;
import org.polytron.train.CceTrainer;

class ServingTest extends ReadingFixture {
  private static final Map<String, Object> ROW =
      Map.of("plan", "monthly", "months", 3, "calls", 1, "bill", 40.5, "paperless", "no");
  private static ProbabilisticClassifier model;

  @BeforeAll
  static void train() throws IOException {
    model = CceTrainer.builder().build().fit(Datasets.read(SAMPLES.resolve("churn-train.csv")));
  }

  @Test
  void aMapMeansWhatAFileDoes() throws IOException {
    double[] row =
        read("plan,months,calls,bill,paperless\nmonthly,3,1,40.5,no\n", predicting(model.schema()))
            .row(0);
    Prediction answer =
        model.predict(
            Map.of(
                "PLAN",
                " Monthly",
                "months",
                "3",
                "calls",
                true,
                "bill",
                40.5f,
                "paperless",
                false,
                "other",
                1));
    assertThat(answer).isEqualTo(model.predict(ROW));
    assertThat(answer.probability("YES")).isEqualTo(model.probabilities(row)[1]);
    assertThat(answer.label()).isEqualTo(model.predict(row));
    assertThat(model.top(TableEncoder.of(model.schema()).encode(ROW), 2))
        .isEqualTo(model.top(ROW, 2));
    assertThat(model.neuronScores(row)).isEqualTo(model.neuronScores(ROW));
  }

  @Test
  void tellsOfWhatWasAmiss() {
    Prediction answer =
        model.predict(Map.of("plan", "weekly", "months", 3, "calls", 1, "paperless", ""));
    assertThat(answer.absent()).containsExactly("bill");
    assertThat(answer.unseen()).isEqualTo(Map.of("plan", "weekly"));
    assertThatThrownBy(() -> model.predict(Map.of("months", "many")))
        .hasMessageContainingAll("column 'months'", "'many'");
    assertThatThrownBy(() -> model.predict(Map.of("x", 1)))
        .hasMessageContaining("none of the model's columns");
    assertThatThrownBy(() -> model.probabilities(Map.of("months", 1)))
        .hasMessageContaining("lacks the column 'plan'");
  }

  @Test
  void anUpdateAddsCategoriesAndClassesAndKeepsTheRest() throws IOException {
    List<String> lines = Files.readAllLines(SAMPLES.resolve("churn-test.csv"));
    String later =
        String.join("\n", lines)
            + "\n"
            + lines(
                200,
                i ->
                    "D"
                        + i
                        + ","
                        + (i % 2 == 0
                            ? "trial," + i % 60 + ",0," + i + ",no,yes"
                            : "staff," + i % 60 + ",1," + i + ",no,exempt"));
    Dataset data = read(later, training.withSchema(model.schema()).withNewCategories(true));
    assertThat(notes).contains("added categories to column 'plan' (2 values)");
    Classifier updated = CceTrainer.builder().startFrom(model).build().fit(data);
    assertThat(updated.labels()).containsExactly("no", "yes", "exempt");
    assertThat(
            updated.predict(Map.of("plan", "trial", "months", 30, "calls", 0, "bill", 40)).label())
        .isEqualTo("yes");
    assertThat(
            updated.predict(Map.of("plan", "staff", "months", 30, "calls", 1, "bill", 40)).label())
        .isEqualTo("exempt");
    Path old = SAMPLES.resolve("churn-train.csv");
    assertThat(updated.evaluate(Datasets.read(old, updated.schema())).accuracy())
        .isGreaterThan(model.evaluate(Datasets.read(old, model.schema())).accuracy() - 0.01);
    assertThatThrownBy(
            () -> CceTrainer.builder().startFrom(model).build().fit(data.select(601, 603)))
        .hasMessageContaining("a sample of the old ones");
  }

  @Test
  void aFewWrongRowsDoNoHarmToAModelOfText() throws IOException {
    Path file = SAMPLES.resolve("tickets.csv");
    ProbabilisticClassifier tickets = CceTrainer.builder().build().fit(Datasets.read(file));
    List<String> lines = Files.readAllLines(file);
    String shuffled =
        lines.get(0)
            + "\n"
            + lines(10, i -> lines.get(i + 1).replaceAll("\\w+$", tickets.labels().get(i % 3)));
    Classifier updated =
        CceTrainer.builder()
            .startFrom(tickets)
            .build()
            .fit(read(shuffled, training.withSchema(tickets.schema())));
    assertThat(updated.evaluate(Datasets.read(file, tickets.schema())).accuracy()).isEqualTo(1);
    assertThat(Model.of(updated).members()).hasSize(1);
  }
}
