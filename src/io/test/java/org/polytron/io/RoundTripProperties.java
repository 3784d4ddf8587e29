package org.polytron.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.polytron.data.Dataset;
import org.polytron.data.DatasetBuilder;
import org.polytron.internal.predict.Model;
import org.polytron.internal.text.Decimals;
import org.polytron.model.Classifier;

/** What is written in any format is read back the same. */
class RoundTripProperties {
  private static final List<String> WORDS = List.of("ab", "-1", "Zoë", "C#", "=1+1", "<b>");
  private static final List<String> AWKWARD = List.of("a,b", "c;d", "say \"e\"", "f\ng", "h\ti");

  private Path folder;

  @BeforeProperty
  void createFolder() throws IOException {
    folder = Files.createTempDirectory("polytron-test");
  }

  @AfterProperty
  void deleteFolder() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }

  @Property(tries = 100, seed = "1")
  void decimalsAreParsedToTheNearestDouble(@ForAll long seed) {
    Random random = new Random(seed);
    for (int i = 0; i < 2000; i++) {
      long digits = random.nextLong() >> random.nextInt(i % 2 == 0 ? 12 : 64);
      String text =
          switch (i % 5) {
            case 0 -> Double.toString(Double.longBitsToDouble(digits >>> 2));
            case 1 -> Double.toString(Math.nextDown(Math.scalb(1.0, random.nextInt(-9, 20))));
            default -> BigDecimal.valueOf(digits, random.nextInt(25)).toPlainString();
          };
      Decimals decimals = new Decimals('.');
      double value = decimals.parse((text + "\n").getBytes(ISO_8859_1), 0);
      if (value != Double.parseDouble(text) || decimals.end != text.length()) {
        throw new AssertionError(text + " was read as " + value);
      }
    }
  }

  private static double[][] values(Random random) {
    double[][] rows = new double[random.nextInt(12, 200)][random.nextInt(1, 30)];
    double density = random.nextDouble();
    for (double[] row : rows) {
      for (int j = 0; j < row.length; j++) {
        double value = random.nextGaussian() * Math.pow(10, random.nextInt(-8, 9));
        row[j] = random.nextDouble() < density ? value : 0;
      }
    }
    rows[0][0] = 0.5;
    rows[0][rows[0].length - 1] = 0.5;
    return rows;
  }

  private void assertReads(String text, double[][] rows, List<String> labels, Random random)
      throws IOException {
    String suffix = List.of("plain", "gz", "bz2", "xz").get(random.nextInt(4));
    Path file = Files.write(folder.resolve("data"), ReadingFixture.compressed(suffix, text));
    assertHolds(Datasets.read(file), rows, labels);
  }

  private static void assertHolds(Dataset data, double[][] rows, List<String> labels) {
    DatasetBuilder expected = new DatasetBuilder().allowMissing();
    for (int i = 0; i < rows.length; i++) {
      expected.add(rows[i], labels.get(i % labels.size()), 1);
    }
    assertThat(ReadingFixture.rows(data)).isEqualTo(ReadingFixture.rows(expected.build()));
  }

  @Property(tries = 40, seed = "2")
  void libsvm(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    double[][] rows = values(random);
    int base = random.nextInt(2);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < rows.length; i++) {
      List<String> pairs = new ArrayList<>();
      for (int j = 0; j < rows[i].length; j++) {
        if (rows[i][j] != 0) {
          pairs.add(" " + (j + base) + ":" + rows[i][j]);
        }
      }
      if (i % 4 == 0) {
        Collections.shuffle(pairs, random);
      }
      text.append(WORDS.get(i % WORDS.size())).append(String.join("", pairs)).append('\n');
    }
    assertReads(text.toString(), rows, WORDS, random);
  }

  @Property(tries = 80, seed = "3")
  void csvFromAnotherWriter(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    double[][] rows = values(random);
    rows[1][0] = Double.NaN;
    List<String> labels = random.nextBoolean() ? WORDS : AWKWARD;
    char mark = random.nextBoolean() ? '.' : ',';
    int labelAt = random.nextInt(rows[0].length + 1);
    StringWriter text = new StringWriter();
    try (CsvWriter writer =
        CsvWriter.builder()
            .fieldSeparator(",;\t|".charAt(random.nextInt(4)))
            .quoteStrategy(random.nextBoolean() ? QuoteStrategies.ALWAYS : QuoteStrategies.EMPTY)
            .lineDelimiter(random.nextBoolean() ? LineDelimiter.CRLF : LineDelimiter.LF)
            .build(text)) {
      for (int i = -1; i < rows.length; i++) {
        List<String> cells = new ArrayList<>();
        for (int j = 0; j < rows[0].length; j++) {
          cells.add(i < 0 ? "f " + j : Double.toString(rows[i][j]).replace('.', mark));
        }
        cells.add(labelAt, i < 0 ? "Target" : labels.get(i % labels.size()));
        writer.writeRecord(cells);
      }
    }
    assertReads(text.toString(), rows, labels, random);
  }

  @Property(tries = 40, seed = "4")
  void idx(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    int type = new int[] {8, 9, 11, 12, 13, 14}[random.nextInt(6)];
    int[] dimensions = {random.nextInt(3, 300), random.nextInt(1, 20), random.nextInt(1, 20)};
    double[][] rows = new double[dimensions[0]][];
    double[] labels = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      rows[i] =
          random
              .ints(dimensions[1] * dimensions[2], -128, 128)
              .mapToDouble(v -> type == 8 ? v + 128 : type == 9 ? v : type < 13 ? v * 99 : v / 8.0)
              .toArray();
      labels[i] = i % 2;
    }
    double[] flat = Stream.of(rows).flatMapToDouble(Arrays::stream).toArray();
    Files.write(folder.resolve("labels"), IdxTest.idx(type, new int[] {rows.length}, labels));
    Path images = Files.write(folder.resolve("images"), IdxTest.idx(type, dimensions, flat));
    assertHolds(Datasets.read(images), rows, List.of("0", "1"));
  }

  @Property(tries = 60, seed = "5")
  void model(@ForAll long seed) throws IOException {
    Classifier model = Models.random(seed, new Random(seed).nextInt(1, 120));
    Path file = folder.resolve("model");
    ModelFiles.save(model, file);
    assertThat(Model.of(ModelFiles.load(file))).isEqualTo(Model.of(model));
    Classifier streamed = ModelFiles.load(new ByteArrayInputStream(Models.bytes(model)));
    assertThat(streamed.provenance()).containsExactlyEntriesOf(model.provenance());
    assertThat(Models.bytes(streamed)).isEqualTo(Files.readAllBytes(file));
  }
}
