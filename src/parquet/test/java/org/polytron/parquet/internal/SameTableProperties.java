package org.polytron.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.io.Datasets;
import org.polytron.io.ModelFiles;
import org.polytron.io.ReadOptions;
import org.polytron.model.ProbabilisticClassifier;
import org.polytron.train.CceTrainer;

/** A table with every kind of column is the same table in every form. */
class SameTableProperties {
  private record Column(
      String name, String parquet, String sql, BiFunction<Random, Integer, Object> cell) {}

  private interface Form {
    Dataset read(ReadOptions options) throws Exception;
  }

  private static final String STRING = "optional binary %s (STRING)";
  private static final List<String> WORDS =
      List.of("late parcel refund broken thanks crème invoice twice never again".split(" "));
  private static final List<Column> COLUMNS =
      List.of(
          new Column("number", "optional int64 %s", "BIGINT", (_, i) -> 500L + 2 * i),
          new Column("size", "optional double %s", "DOUBLE", (r, _) -> r.nextGaussian()),
          new Column("stamp", "optional double %s", "DOUBLE", (r, _) -> 1e9 + r.nextInt(999) / 8.0),
          new Column("count", "optional int32 %s", "INT", (r, _) -> r.nextInt(9)),
          new Column("paid", "optional boolean %s", "BOOLEAN", (r, _) -> r.nextBoolean()),
          new Column("colour", STRING, "VARCHAR", (r, _) -> words(r, 1).get(0)),
          new Column("note", STRING, "VARCHAR", (r, _) -> String.join(" ", words(r, 7))),
          new Column(
              "link",
              STRING,
              "VARCHAR",
              (r, i) ->
                  i % 3 == 0 ? "home" : "http://" + words(r, 1).get(0) + ".org/" + r.nextInt()),
          new Column(
              "mass",
              STRING,
              "VARCHAR",
              (r, _) -> r.nextInt(900) / 10.0 + (r.nextBoolean() ? " kg" : " lb")),
          new Column("wait", STRING, "VARCHAR", (r, _) -> Duration.ofSeconds(r.nextInt(99_999))),
          new Column("blank", STRING, "VARCHAR", (_, _) -> null),
          new Column(
              "born",
              "optional int32 %s (DATE)",
              "DATE",
              (r, _) -> LocalDate.ofEpochDay(r.nextInt(9000))),
          new Column(
              "seen",
              "optional int64 %s (TIMESTAMP(MILLIS,false))",
              "TIMESTAMP",
              (r, _) -> LocalDateTime.ofEpochSecond(r.nextInt(1 << 30), 0, ZoneOffset.UTC)),
          new Column(
              "vector",
              "repeated double %s",
              "DOUBLE ARRAY",
              (r, _) -> r.doubles(3).boxed().toList()),
          new Column(
              "tags",
              "repeated binary %s (STRING)",
              "VARCHAR ARRAY",
              (r, _) -> words(r, 3).stream().distinct().toList()),
          new Column("label", "optional int32 %s", "INT", (r, _) -> r.nextInt(3)));

  private static List<String> words(Random random, int count) {
    return random.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).toList();
  }

  @Property(tries = 4, seed = "1", shrinking = net.jqwik.api.ShrinkingMode.OFF)
  void everyFormGivesTheSameModelAndTheSameScores(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int i = 0, count = 150 + random.nextInt(600); i < count; i++) {
      rows.add(new LinkedHashMap<>());
      for (Column column : COLUMNS) {
        boolean gap = random.nextInt(20) == 0 && !column.name.equals("label");
        rows.get(i).put(column.name, gap ? null : column.cell.apply(random, i));
      }
    }
    Path folder = Files.createTempDirectory("polytron");
    List<Path> files = List.of(csv(rows, folder), jsonLines(rows, folder), parquet(rows, folder));
    try (Connection database = database(rows);
        Statement query = database.createStatement()) {
      List<Form> forms = new ArrayList<>();
      files.forEach(file -> forms.add(options -> Datasets.read(file, options)));
      forms.add(options -> Datasets.of(rows, options));
      forms.add(options ->
          Datasets.read(query.executeQuery("SELECT * FROM t ORDER BY _ROWID_"), options));
      assertSame(forms, rows.get(0));
    } finally {
      for (Path file : files) {
        Files.delete(file);
      }
      Files.delete(folder);
    }
  }

  private static void assertSame(List<Form> forms, Map<String, Object> firstRow) throws Exception {
    List<byte[]> saved = new ArrayList<>();
    float[][] expected = null;
    for (Form training : forms) {
      ProbabilisticClassifier model =
          CceTrainer.builder().epochs(2).build().fit(training.read(ReadOptions.defaults()));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      ModelFiles.save(model, bytes);
      saved.add(bytes.toByteArray());
      assertThat(((Schema.Table) model.schema()).ignored()).containsExactly("number", "blank");
      assertThat(model.schema().featureNames())
          .contains(
              "link=home",
              "link:late",
              "mass:in lb",
              "wait:seconds",
              "seen:hour",
              "vector:3",
              "tags:late");
      assertThat(saved.getLast()).as("form %d", saved.size()).isEqualTo(saved.get(0));
      for (Form scored : forms) {
        float[][] scores =
            model.probabilities(scored.read(ReadOptions.defaults().withSchema(model.schema())));
        expected = expected == null ? scores : expected;
        assertThat(scores).isDeepEqualTo(expected);
      }
      assertThat(model.probabilities(firstRow)).isEqualTo(expected[0]);
    }
  }

  private static String json(Object cell) {
    if (cell instanceof List<?> items) {
      return items.stream().map(SameTableProperties::json).toList().toString();
    }
    return cell == null || cell instanceof Number || cell instanceof Boolean
        ? "" + cell
        : "\"" + cell + "\"";
  }

  private static Path csv(List<Map<String, Object>> rows, Path folder) throws IOException {
    List<String> lines = new ArrayList<>(List.of(String.join(",", rows.get(0).keySet())));
    for (Map<String, Object> row : rows) {
      lines.add(
          row.values().stream()
              .map(cell ->
                  cell instanceof List
                      ? '"' + json(cell).replace("\"", "\"\"") + '"'
                      : Objects.toString(cell, ""))
              .collect(Collectors.joining(",")));
    }
    return Files.write(folder.resolve("t.csv"), lines);
  }

  private static Path jsonLines(List<Map<String, Object>> rows, Path folder) throws IOException {
    return Files.write(
        folder.resolve("t.jsonl"),
        rows.stream()
            .map(row ->
                row.keySet().stream()
                    .map(name -> json(name) + ":" + json(row.get(name)))
                    .collect(Collectors.joining(",", "{", "}")))
            .toList());
  }

  private static Path parquet(List<Map<String, Object>> rows, Path folder) throws IOException {
    MessageType type =
        MessageTypeParser.parseMessageType(
            COLUMNS.stream()
                .map(column -> column.parquet.formatted(column.name) + ";")
                .collect(Collectors.joining(" ", "message t {", "}")));
    Path file = folder.resolve("t.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(type)
            .withPageRowCountLimit(100)
            .build()) {
      for (Map<String, Object> row : rows) {
        Group group = new SimpleGroup(type);
        row.forEach((name, cell) -> add(group, name, cell));
        writer.write(group);
      }
    }
    return file;
  }

  private static void add(Group group, String name, Object cell) {
    switch (cell) {
      case null -> {}
      case List<?> items -> items.forEach(item -> add(group, name, item));
      case Long whole -> group.add(name, whole);
      case Integer whole -> group.add(name, whole);
      case Double number -> group.add(name, number);
      case Boolean truth -> group.add(name, truth);
      case LocalDate day -> group.add(name, (int) day.toEpochDay());
      case LocalDateTime moment -> group.add(name, 1000 * moment.toEpochSecond(ZoneOffset.UTC));
      default -> group.add(name, cell.toString());
    }
  }

  private static Connection database(List<Map<String, Object>> rows) throws SQLException {
    Connection database = DriverManager.getConnection("jdbc:h2:mem:");
    database
        .createStatement()
        .execute(
            COLUMNS.stream()
                .map(column -> json(column.name) + " " + column.sql)
                .collect(Collectors.joining(",", "CREATE TABLE t (", ")")));
    PreparedStatement insert =
        database.prepareStatement(
            "INSERT INTO t VALUES (?" + ",?".repeat(COLUMNS.size() - 1) + ")");
    for (Map<String, Object> row : rows) {
      for (int j = 0; j < COLUMNS.size(); j++) {
        Object cell = row.get(COLUMNS.get(j).name);
        insert.setObject(
            j + 1,
            cell instanceof List<?> items
                ? items.toArray()
                : cell instanceof Duration ? cell.toString() : cell);
      }
      insert.execute();
    }
    return database;
  }
}
