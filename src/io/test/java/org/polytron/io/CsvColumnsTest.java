package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.polytron.data.Dataset;
import org.polytron.data.Scale;
import org.polytron.data.Schema;
import org.polytron.internal.encode.ScalingFitter;
import org.polytron.internal.rows.ColumnStatistics;
import org.polytron.model.Classifier;
import org.polytron.model.Evaluation;
import org.polytron.train.CceTrainer;

/** What a table's columns mean, at training and at prediction. */
class CsvColumnsTest extends ReadingFixture {
  private static final String MIXED = "size,colour,label\n1.5,red,a\nNA,blue,b\n4.5,?,a\n,red,b\n";

  private String labelOf(String text, ReadOptions options) throws IOException {
    return ((Schema.Table) read(text, options).schema()).label();
  }

  private static String table(String header, IntFunction<String> row) {
    return header + lines(60, row);
  }

  @Test
  void takesTheLabelByOptionThenNameThenPlace() throws IOException {
    String text = "p,Class,q\n1,3,5\n2,4,6\n";
    assertThat(labelOf(text, training.withLabel("q"))).isEqualTo("q");
    assertThat(notes).containsExactly("the label is column 'q'");
    assertThat(labelOf(text, training.withLabel("1"))).isEqualTo("p");
    assertThat(labelOf(text, training)).isEqualTo("Class");
    assertThat(labelOf("p,q,r\n1,3,5\n2,4,6\n", training)).isEqualTo("r");
    assertThat(labelOf("p,q,r\na,3,5\nb,4,6\n", training)).isEqualTo("p");
    assertThat(labelOf("p,q,r\na,3,c\nb,4,d\n", training)).isEqualTo("r");
    assertThat(refusal(text, training.withLabel("z")))
        .isEqualTo(
            "there is no column 'z'; give a number from 1 to 3, or one of 'p', 'Class', 'q'");
  }

  @Test
  void asksForTheLabelIfAnotherColumnIsAsLikely() throws IOException {
    for (String text :
        List.of(
            "class,x,target\na,1,c\nb,2,d\n",
            table("", i -> i % 3 + ",0.5," + i * i + ".25"),
            table("", i -> i % 3 + "," + i * i + ".5," + i % 2),
            table("", i -> i % 26 + ("," + i * 7 % 16).repeat(8)),
            table("", i -> "a" + i % 3 + "," + i * i + ",b" + i % 2),
            table("p,q,r\n", i -> i % 3 + ",0.5," + i * i % 1000 / 2),
            table("p,q,r\n", i -> i % 3 + ",0.5," + (i + 1)))) {
      assertThat(refusal(text)).as(text).endsWith("name the label column with --label");
    }
  }

  @Test
  void headerlessImagesWithTheLabelFirstAreNotLearntByTheirLastPixel() throws IOException {
    String constant = table("", i -> i % 10 + ",0," + i % 4 + ",0");
    String nearlyConstant = lines(900, i -> i / 300 + ",0," + i % 4 + "," + (i == 700 ? 9 : 0));
    for (String text : List.of(constant, nearlyConstant)) {
      assertThat(refusal(text)).endsWith("--label");
      assertThat(read(text, training.withLabel("1")).features()).isEqualTo(3);
    }
    assertThat(refusal(constant, predicting(new Schema.Image(1, 3)))).endsWith("--label");
    String sortedLabelLast = lines(900, i -> "0," + i % 4 + "," + i / 300);
    assertThat(read(sortedLabelLast).classCounts()).containsExactly(300, 300, 300);
  }

  @Test
  void encodesTextAndLeavesMissingNumbersToBeImputed() throws IOException {
    Dataset data = read(MIXED);
    assertThat(data.schema().featureNames())
        .containsExactly("size", "colour=?", "colour=blue", "colour=red");
    assertThat(rows(data))
        .containsExactly(
            "a: 1.5 0.0 0.0 1.0", "b: NaN 0.0 1.0 0.0", "a: 4.5 1.0 0.0 0.0", "b: NaN 0.0 0.0 1.0");
    assertThat(ScalingFitter.fit(Scale.STANDARD, new ColumnStatistics(data)).fills()[0])
        .isEqualTo(3);
    assertThat(notes)
        .containsExactly(
            "the label is column 'label'",
            "one-hot encoded column 'colour' (3 values)",
            "there are gaps in column 'size' (2 missing cells)");
  }

  @Test
  void aTypoAmongNumbersIsNeverACategory() throws IOException {
    String numbers = "x,label\n" + lines(18, i -> i % 3 + "," + i % 2);
    assertThat(refusal(numbers + "1O,1\n"))
        .isEqualTo("line 20: column 'x': expected a number, found '1O'");
    assertThat(read(numbers + "5+,1\n5+,0\n").schema().featureNames())
        .containsExactly("x=0", "x=1", "x=2", "x=5+");
    IntFunction<String> row =
        i -> (i % 5 == 4 ? i % 2 == 0 ? "low" : "high" : i + ".5") + "," + i % 2;
    assertThat(rows(read(table("x,label\n", row)).select(3, 4)))
        .containsExactly("1: 3.5 1.0 0.0 0.0", "0: NaN 0.0 0.0 1.0");
    assertThat(read(table("x,label\n", row), training.withMissing(List.of("low", "high"))).row(4))
        .containsExactly(Double.NaN);
  }

  @Test
  void aColumnMayTurnToTextFarInTheFile() throws IOException {
    IntFunction<String> row = i -> (i < 200_000 ? "" + i % 2 : "many") + ",0.5," + i % 3;
    Dataset data = read("x,y,label\n" + lines(250_000, row));
    assertThat(data.schema().featureNames()).containsExactly("x=0", "x=1", "x=many", "y");
    assertThat(rows(data.select(1, 249_999)))
        .containsExactly("1: 0.0 1.0 0.0 0.5", "0: 0.0 0.0 1.0 0.5");
    assertThat(refusal("x,y,label\n" + lines(200_001, row))).startsWith("line 200002: column 'x'");
  }

  @Test
  void optionsIgnoreWeighAndEncodeColumns() throws IOException {
    ReadOptions options =
        training.withIgnored(List.of("note")).withWeight("w").withCategories(List.of("2"));
    Dataset data = read("note,zip,w,label\nx,10,0.5,a\ny,9,2,b\nz,10.0,1,b\n", options);
    assertThat(data.schema().featureNames()).containsExactly("zip=9", "zip=10");
    assertThat(rows(data)).containsExactly("a: 0.0 1.0", "b: 1.0 0.0", "b: 0.0 1.0");
    assertThat(List.of(data.weightOf(0), data.weightOf(1))).containsExactly(0.5f, 2f);
    assertThat(refusal("note,zip,w,label\nx,1,-1,a\n", options)).startsWith("line 2: weight: ");
  }

  @Test
  void idsAreNotLearntFrom() throws IOException {
    Dataset data = read(table("x,row_id,label\n", i -> i % 7 + "," + i * 13 % 61 + "," + i / 30));
    assertThat(data.schema().featureNames()).containsExactly("x");
    assertThat(notes).contains("ignored column 'row_id', which is an id or numbers the rows");
    String names = table("name,x,label\n", i -> "n" + i + ",1," + i % 2);
    assertThat(read(names).schema().featureNames()).containsExactly("x");
    assertThat(notes)
        .anyMatch(note -> note.startsWith("ignored column 'name', whose values hardly repeat"));
    assertThat(read(names, training.withIgnored(List.of("name"))).features()).isEqualTo(1);
    assertThat(refusal(names, training.withLabel("name"))).contains("a label of its own");
    assertThat(refusal("x,label\n1,a\n2,a\n")).contains("every row has the label 'a'");
  }

  @Test
  void amountsWithAUnitAreNotTakenForCategories() throws IOException {
    String text = "mass,label\n" + lines(300, i -> i % 50 + " kg," + i % 2);
    assertThat(rows(read(text).select(7))).containsExactly("1: 7.0");
    assertThat(read(text, training.withCategories(List.of("mass"))).features()).isEqualTo(50);
  }

  @Test
  void keepsExtremeValuesConstantColumnsAndAClassOfOneRow() throws IOException {
    assertThat(rows(read("x,y,c,label\n1e-40,1e20,5,a\n0,-1e20,5,b\n0,0,5,b\n")))
        .containsExactly("a: 1.0E-40 1.0E20 5.0", "b: 0.0 -1.0E20 5.0", "b: 0.0 0.0 5.0");
  }

  @Test
  void extremeValuesTrainASensibleModelAndAnUnseenLabelIsAnError() throws IOException {
    IntFunction<String> row = i -> i % 2 + "e20," + i % 3 + "e-40,5," + (i % 2 == 0 ? "a" : "b");
    Dataset data = read(table("x,y,c,label\n", row) + "5e19,0,5,lone\n");
    Classifier model = CceTrainer.builder().build().fit(data);
    String test = "x,y,c,label\n0,0,5,a\n1e20,1e-40,5,b\n0,0,5,new\n";
    Evaluation evaluation = model.evaluate(read(test, training.withSchema(model.schema())));
    assertThat(evaluation.accuracy()).isEqualTo(2 / 3.0);
    assertThat(evaluation.classes().getLast())
        .isEqualTo(new Evaluation.ClassResult("new", false, 1, 0, 0));
  }

  @Test
  void matchesColumnsByNameAtPrediction() throws IOException {
    ReadOptions options = predicting(read(MIXED).schema());
    notes.clear();
    assertThat(rows(read("label,extra,Colour,size\nb,9,blue,2\nc,9,green,\n", options)))
        .containsExactly("b: 2.0 0.0 1.0 0.0", "c: NaN 0.0 0.0 0.0");
    assertThat(notes)
        .contains(
            "ignored column 'extra'",
            "values that training never saw set no feature in column 'Colour' (1 cell)");
    for (String text :
        List.of("colour,size\nred,2\n", "size,colour,label\n2,red,\n", "2,red\n", "2;RED;?\n")) {
      assertThat(rows(read(text, options))).as(text).containsExactly(": 2.0 0.0 0.0 1.0");
    }
    assertThat(refusal("size,label\n2,a\n", options)).endsWith("the header lacks: 'colour'");
    assertThat(refusal(MIXED, options.withLabel("size"))).contains("'size' is a feature");
    assertThat(refusal("size,colour\nbig,red\n", options)).startsWith("line 2: column 'size'");
    assertThat(refusal("size,colour\n2,red\n", options.withLabelsRequired(true)))
        .startsWith("there is no label column 'label'");
  }

  @Test
  void aFileWithoutAHeaderIsMatchedByPlaceOnlyIfOneWayFits() throws IOException {
    ReadOptions options = predicting(read("id,label,x,y\n5,a,1,2\n9,b,3,4\n").schema());
    assertThat(rows(read("8,b,7,6\n", options))).containsExactly("b: 7.0 6.0");
    assertThat(rows(read("7,6\n", options))).containsExactly(": 7.0 6.0");
    assertThat(refusal("1,7,6\n", options)).contains("cannot be matched by name or by place");
    assertThat(rows(read("1,7,6\n", options.withIgnored(List.of("1")))))
        .containsExactly(": 7.0 6.0");
    assertThat(rows(read("7,6,b\n", options.withLabel("3")))).containsExactly("b: 7.0 6.0");
  }

  @Test
  void theTrainingFileReadsAlikeUnderItsOwnSchema() throws IOException {
    for (String text :
        List.of(
            "A title\n|a\n|b\n",
            "x\nA title\nx;label\n1;a\n2;b\n",
            "a,,1\n3,b,c\n3,a,b\n",
            "0\tcolumn 1\n1.5\t3\n",
            "x\nx label\n2 a\n1 b\n",
            "# x,x,label\n1,2,a\n3,4,b\n")) {
      Dataset data = read(text, training.withLabelsRequired(false));
      assertThat(rows(read(text, training.withSchema(data.schema()))))
          .as(text)
          .isNotEmpty()
          .isEqualTo(rows(data));
    }
  }

  @Test
  void aSingleColumnKeepsItsDecimalComma() throws IOException {
    ReadOptions options = predicting(read("x;label\n1,5;a\n2,5;b\n").schema());
    assertThat(rows(read("x\n1,5\n2,25\n", options))).containsExactly(": 1.5", ": 2.25");
  }

  @Test
  void servesAModelWhoseFeaturesHaveNoNames() throws IOException {
    Schema sparse = Datasets.read(SAMPLES.resolve("shapes-train.libsvm")).schema();
    assertThat(rows(Datasets.read(SAMPLES.resolve("shapes-test.csv"), sparse)))
        .isEqualTo(rows(Datasets.read(SAMPLES.resolve("shapes-test.libsvm"))));
    ReadOptions image = predicting(new Schema.Image(1, 2));
    assertThat(rows(read("7,3\n", image))).containsExactly(": 7.0 3.0");
    assertThat(rows(read("7,3,a\n", image))).containsExactly("a: 7.0 3.0");
    assertThat(refusal("7,3,1,a\n", image)).contains("3 columns of features", "the model has 2");
    assertThat(rows(read("7,3,1,a\n", predicting(new Schema.Indexed(2, 1)))))
        .containsExactly("a: 7.0 3.0");
  }

  @Test
  void encodesOneRawRowAsAFileWouldBe() throws IOException {
    Dataset data = read(MIXED);
    TableEncoder encoder = TableEncoder.of(data.schema());
    assertThat(encoder.encode(Map.of("colour", "red", "size", 1.5, "other", "x")))
        .containsExactly(data.row(0));
    assertThat(encoder.encode(Map.of("colour", "green", "size", " 2"))).containsExactly(2, 0, 0, 0);
    Map<String, String> missing = new HashMap<>(Map.of("size", "4.5"));
    assertThatThrownBy(() -> encoder.encode(missing)).hasMessageContaining("column 'colour'");
    missing.put("colour", null);
    assertThat(encoder.encode(missing)).containsExactly(data.row(2));
    assertThatThrownBy(() -> encoder.encode(Map.of("colour", "red", "size", "big")))
        .hasMessage("column 'size': expected a number, found 'big'");
  }
}
