package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.model.ProbabilisticClassifier;
import org.polytron.train.CceTrainer;

/** Tables from maps and from arrays. */
class ObjectsTest extends ReadingFixture {
  private static final String TABLE = "colour,size,label\nred,1.5,a\nblue,,b\n";

  @Test
  void mapsAndColumnsMeanWhatAFileDoes() throws IOException {
    List<Map<String, ?>> maps =
        List.of(
            Map.of("size", 1.5f, "colour", "red", "label", 'a'),
            Map.of("colour", " blue", "label", "b"));
    Map<String, Object> columns =
        Map.of(
            "size",
            new double[] {1.5, Double.NaN},
            "colour",
            List.of("red", "blue"),
            "label",
            new String[] {"a", "b"});
    Iterable<Map<String, ?>> once = maps.stream()::iterator;
    assertThat(rows(Datasets.of(once, training))).isEqualTo(rows(read(TABLE)));
    assertThat(rows(Datasets.ofColumns(columns, training))).isEqualTo(rows(read(TABLE)));
    assertThat(rows(Datasets.of(maps, predicting(read(TABLE).schema()))))
        .isEqualTo(rows(read(TABLE)));
  }

  @Test
  void aHashMapHasNoLastColumn() {
    assertThatThrownBy(() ->
            Datasets.of(List.of(Map.of("x", 1, "y", "a"), Map.of("x", 2, "y", "b")), training))
        .hasMessageContaining("name the label column");
  }

  @Test
  void aTypeThatMeansNothingIsRefusedUnlessItsColumnIsIgnored() {
    List<Map<String, ?>> maps =
        List.of(Map.of("x", 1, "label", "a"), Map.of("x", 2, "label", "b", "file", Path.of("a")));
    assertThatThrownBy(() -> Datasets.of(maps, training))
        .hasMessageContainingAll("row 2", "column 'file'", "Path");
    Schema schema = Datasets.of(maps, training.withIgnored(List.of("file"))).schema();
    assertThatThrownBy(() -> TableEncoder.of(schema).encode(Map.of("x", new Object())))
        .hasMessageContainingAll("column 'x'", "java.lang.Object");
    assertThatThrownBy(() ->
            Datasets.ofColumns(new TreeMap<>(Map.of("a", new int[2], "b", new int[3])), training))
        .hasMessageContaining("column 'b': expected 2 cells");
  }

  @Test
  void aBatchHasTheProbabilitiesOfItsRows() throws IOException {
    Dataset data = Datasets.read(SAMPLES.resolve("tickets.csv"));
    ProbabilisticClassifier model = CceTrainer.builder().build().fit(data);
    float[][] all = model.probabilities(data);
    float[][] dense = new float[2][data.features()];
    for (int j = 0; j < data.features(); j++) {
      dense[1][j] = (float) data.row(299)[j];
    }
    assertThat(all[299])
        .isEqualTo(model.probabilities(data.row(299)))
        .isEqualTo(model.probabilities(dense)[1]);
    assertThat(model.probabilities(Map.of("text", new String[] {"parcel", "late"})))
        .isEqualTo(model.probabilities(Map.of("text", "parcel late")));
  }
}
