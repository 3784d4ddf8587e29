package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;
import org.polytron.data.Scale;
import org.polytron.internal.predict.Predictor;
import org.polytron.model.Classifier;
import org.polytron.train.CceTrainer;
import org.polytron.train.Recipe;

/** On tables with gaps, codes, quotes and odd spellings, a prediction depends on its row alone. */
class RowOrderProperties {
  /** A generated table, whose cells are as a program would hold them. */
  private record Table(
      List<String> names, List<List<String>> rows, boolean header, char delimiter, boolean commas) {
    static Table of(Random random) {
      List<Supplier<String>> columns = new ArrayList<>();
      List<String> names = new ArrayList<>();
      boolean header = random.nextInt(4) > 0;
      for (int j = random.nextInt(2, 7); j > 0; j--) {
        columns.add(column(random));
        names.add(
            header
                ? (random.nextBoolean() ? "f" + j : "f" + j + "_id")
                : "column " + (names.size() + 1));
      }
      List<String> labels = List.of("yes", "Yes", "YES.", "no", "No", "5\" or less");
      List<List<String>> rows = new ArrayList<>();
      for (int i = random.nextInt(4) == 0 ? 6000 : random.nextInt(150, 600); i > 0; i--) {
        List<String> row = new ArrayList<>();
        columns.forEach(column -> row.add(column.get()));
        row.add(pick(random, labels));
        rows.add(row);
      }
      return new Table(
          names, rows, header, ",;\t|".charAt(random.nextInt(4)), random.nextBoolean());
    }

    private static Supplier<String> column(Random random) {
      List<String> marks = List.of("", "NA", "NULL", "?", pick(random, List.of("-", "")));
      Supplier<String> cells =
          switch (random.nextInt(6)) {
            case 0 -> () -> Double.toString(random.nextInt(-9999, 9999) / 128.0);
            case 1 ->
                () ->
                    random.nextInt(20) == 0
                        ? "9999999999"
                        : Integer.toString(random.nextInt(18, 90));
            case 2 -> () -> random.nextInt(20) == 0 ? "0" : "1700000000." + random.nextInt(10, 99);
            case 3 -> () -> random.nextInt(9) == 0 ? "0.25" : Integer.toString(random.nextInt(3));
            case 4 ->
                () ->
                    pick(random, List.of("red", "Red", "RED", "a,b;c", "say \"d\"", "é", "e f\ng"));
            default -> () -> pick(random, List.of("True", "TRUE", "false", "2", "+2", "more"));
          };
      int gaps = random.nextInt(3) * 30;
      return () -> random.nextInt(100) < gaps ? pick(random, marks) : cells.get();
    }

    private static String pick(Random random, List<String> texts) {
      return texts.get(random.nextInt(texts.size()));
    }

    String text(List<List<String>> some, int width) {
      List<String> top = new ArrayList<>(names);
      top.add("label");
      StringBuilder text = new StringBuilder(header ? line(top.subList(0, width)) : "");
      some.forEach(row -> text.append(line(row.subList(0, width))));
      return text.toString();
    }

    private String line(List<String> cells) {
      return cells.stream()
          .map(this::written)
          .collect(Collectors.joining("" + delimiter, "", "\n"));
    }

    private String written(String cell) {
      String text = commas && cell.matches("-?\\d+\\.\\d+") ? cell.replace('.', ',') : cell;
      return text.matches("[^,;\"\n]*") ? text : '"' + text.replace("\"", "\"\"") + '"';
    }

    Map<String, Object> map(List<String> row) {
      Map<String, Object> cells = new HashMap<>();
      for (int j = 0; j < names.size(); j++) {
        String cell = row.get(j);
        boolean number = cell.matches("-?[\\d.]+");
        cells.put(
            names.get(j),
            number ? (Object) Double.valueOf(cell) : cell.equals("NULL") ? null : cell);
      }
      return cells;
    }
  }

  private static Dataset read(String text, ReadOptions options) throws IOException {
    Path file = Files.writeString(Files.createTempFile("polytron-test", ".csv"), text);
    try {
      return Datasets.read(file, options);
    } finally {
      Files.delete(file);
    }
  }

  /** The rows shuffled, and sorted either way by a column, so that the first rows mislead. */
  private static List<List<List<String>>> orders(Table table, Random random) {
    List<List<String>> shuffled = new ArrayList<>(table.rows());
    Collections.shuffle(shuffled, random);
    int column = random.nextInt(table.names().size() + 1);
    Comparator<List<String>> by = Comparator.comparing(row -> row.get(column));
    return List.of(
        shuffled,
        shuffled.stream().sorted(by).toList(),
        shuffled.stream().sorted(by.reversed()).toList());
  }

  private static ReadOptions training(Table table) {
    return ReadOptions.defaults()
        .withLabel(table.header() ? null : "" + (table.names().size() + 1));
  }

  @Property(tries = 40, seed = "12")
  void theSchemaDoesNotDependOnTheOrderOfTheRows(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Table table = Table.of(random);
    int width = table.names().size() + 1;
    Dataset data = read(table.text(table.rows(), width), training(table));
    for (List<List<String>> rows : orders(table, random)) {
      Dataset other = read(table.text(rows, width), training(table));
      assertThat(other.schema()).isEqualTo(data.schema());
      assertThat(other.labels()).hasSize(3).isEqualTo(data.labels());
      assertThat(other.rows()).isEqualTo(rows.size());
      assertThat(other.classCounts()).isEqualTo(data.classCounts());
    }
  }

  @Property(tries = 25, seed = "13")
  void eachRecordHasTheSameBitsInAnyOrderAndByEveryWayIn(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Table table = Table.of(random);
    int width = table.names().size();
    Dataset data = read(table.text(table.rows(), width + 1), training(table));
    Classifier model =
        CceTrainer.builder()
            .recipe(Recipe.PAPER)
            .scale(random.nextBoolean() ? Scale.ROBUST : Scale.STANDARD)
            .epochs(1)
            .build()
            .fit(data);
    TableEncoder encoder = TableEncoder.of(model.schema());
    ReadOptions options =
        ReadOptions.defaults().withSchema(model.schema()).withLabelsRequired(false);
    assertScores(
        model, data, table.rows().stream().map(row -> encoder.encode(table.map(row))).toList());
    table.rows().add(Collections.nCopies(width + 1, ""));
    for (List<List<String>> rows : orders(table, random)) {
      List<double[]> encoded = rows.stream().map(row -> encoder.encode(table.map(row))).toList();
      assertScores(model, read(table.text(rows, width), options), encoded);
      assertScores(
          model, read(table.text(rows.subList(0, 1), width), options), encoded.subList(0, 1));
      DatasetBuilder builder = new DatasetBuilder().allowMissing();
      encoded.forEach(row -> builder.add(row, null, 1));
      assertScores(model, builder.build(), encoded);
    }
  }

  private static void assertScores(Classifier model, Dataset data, List<double[]> rows) {
    assertThat(data.rows()).isEqualTo(rows.size());
    float[][] scores = new float[rows.size()][model.labels().size()];
    Predictor.of(model)
        .scan(
            data,
            1,
            batch -> {
              for (int row = 0; row < batch.size(); row++) {
                batch.classScores(row, scores[(int) batch.firstRow() + row]);
              }
            });
    assertThat(scores).isDeepEqualTo(rows.stream().map(model::classScores).toArray(float[][]::new));
  }
}
