package org.polytron.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.polytron.data.Dataset;

/** Delimiters, titles, headers, quotes and the spelling of numbers. */
class CsvLayoutTest extends ReadingFixture {
  private static final String HEADER = "x,y,height,noise,label\n";

  private static Named<UnaryOperator<String>> saved(String name, UnaryOperator<String> change) {
    return Named.of(name, change);
  }

  private static String numbered(String header, String text, int from) {
    List<String> rows = text.lines().skip(1).toList();
    return header + lines(rows.size(), i -> (from + i) + "," + rows.get(i));
  }

  static Stream<Named<UnaryOperator<String>>> savings() {
    return Stream.of(
        saved("semicolons", t -> t.replace(',', ';')),
        saved("tabs", t -> t.replace(',', '\t')),
        saved("bars", t -> t.replace(',', '|')),
        saved("aligned", t -> t.replace(",", "   ").replace("\n", " \n ")),
        saved("decimal commas", t -> t.replace(',', ';').replace('.', ',')),
        saved(
            "bare decimal commas", t -> t.replace(HEADER, "").replace(',', ';').replace('.', ',')),
        saved("quoted commas", t -> t.replaceAll("(-?\\d+)\\.(\\d+)", "\"$1,$2\"")),
        saved("quotes", t -> t.replaceAll("[^,\n]+", "\"$0\"")),
        saved("spaces", t -> t.replace(",", " , ")),
        saved("CRLF and a mark", t -> "\ufeff" + t.replace("\n", "\r\n")),
        saved("CR", t -> t.replace('\n', '\r')),
        saved("no last line end", String::strip),
        saved("title", t -> "Shapes, as of 2024\n\n" + t),
        saved("padded title", t -> "Shapes,,,,\nRows,300,,,\n,,,,\n" + t),
        saved("quoted title", t -> "\"Best\" shapes; all of them\n" + t),
        saved("title and no header", t -> "Shapes\n" + t.replace(HEADER, "")),
        saved("separator line", t -> "sep=;\n" + t.replace(',', ';')),
        saved("no header", t -> t.replace(HEADER, "")),
        saved("numbered header", t -> t.replace(HEADER, "0,1,2,3,4\n")),
        saved("partly numbered header", t -> t.replace(HEADER, "0,1,2,3,shape\n")),
        saved("wavelength header", t -> t.replace(HEADER, "400,410,425,450,shape\n")),
        saved("comment header", t -> "# " + t),
        saved("wide comments", t -> "# a, b, c, d, e\n#f,g,h,i,2020\n" + t),
        saved("wide title", t -> "Shapes, all, as of, May, 2024\n" + t),
        saved("comments throughout", t -> "# a\n" + t.replace("core\n", "core\n# b, c, d, e, f\n")),
        saved("wide comment and no header", t -> "# a, b, 7, 8, 9\n" + t.replace(HEADER, "")),
        saved("joined", t -> t.replace("core\n", "core\n\ufeff\"X\",y,height,noise,Label\r\n")),
        saved("trailing delimiters and no header", t -> t.replace(HEADER, "").replace("\n", ",\n")),
        saved("empty rows", t -> t.replace("ring\n", "ring\n\n,,,,\n \n\"\",\"\"\n")),
        saved("trailing delimiters", t -> t.replace("\n", ",\n")),
        saved(
            "trailing delimiters below", t -> HEADER + t.replace(HEADER, "").replace("\n", ",\n")),
        saved("label first", t -> t.replace(HEADER, "").replaceAll("(?m)^(.*),(.*)$", "$2,$1")),
        saved("pandas index", t -> numbered("," + HEADER, t, 0)),
        saved("pandas index and names", t -> numbered(",0,1,2,3,4\n", t, 0)),
        saved("R row names", t -> numbered(HEADER, t, 1)),
        saved("id", t -> numbered("Id," + HEADER, t, 500)),
        saved("row numbers", t -> numbered("", t, 1)),
        saved("typographic minus", t -> t.replace('-', '−')),
        saved("brackets", t -> t.replaceAll("-([\\d.]+)", "($1)")));
  }

  @ParameterizedTest
  @MethodSource("savings")
  void readsEachSavingAsTheCleanFile(UnaryOperator<String> change) throws IOException {
    Path clean = SAMPLES.resolve("shapes-test.csv");
    assertThat(rows(read(change.apply(Files.readString(clean)))))
        .isEqualTo(rows(Datasets.read(clean)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"de-DE", "tr-TR"})
  void theLocaleChangesNothing(String tag) throws IOException {
    Locale usual = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag(tag));
    try {
      Dataset data = read("ID,CLASS,I\n7,a,1.5\n3,b,-0.25\n");
      assertThat(rows(data)).containsExactly("a: 1.5", "b: -0.25");
      assertThat(rows(read("i\n2.5\n", predicting(data.schema())))).containsExactly(": 2.5");
    } finally {
      Locale.setDefault(usual);
    }
  }

  @Test
  void quotesHoldDelimitersQuotesAndLineBreaks() throws IOException {
    String text = "\"x, \"\"cm\"\"\",label\n1,\"a,b\"\n2,\"c\nd\"\n3,5\" pipe\n4,=SUM(1)\n";
    Dataset data = read(text);
    assertThat(data.schema().featureNames()).containsExactly("x, \"cm\"");
    assertThat(rows(data))
        .containsExactly("a,b: 1.0", "c\nd: 2.0", "5\" pipe: 3.0", "=SUM(1): 4.0");
    assertThat(refusal(text + "5,a,b\n")).isEqualTo("line 7: expected 2 cells, found 3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,234     | 0,5 | 1.234
          1,234     | 0.5 | 1234
          1.234     | 0,5 | 1234
          1.234     | 0.5 | 1.234
          1.234,5   | 7   | 1234.5
          1,234.5   | 7   | 1234.5
          1,234,567 | 7   | 1234567
          1 234,5   | 7   | 1234.5
          1,5E-3    | 7   | 0.0015
          -$1,200.5 | 7   | -1200.5
          12,5 €    | 7   | 12.5
          12.5%     | 7   | 0.125
          """)
  void otherCellsShowWhatAMarkMeans(String cell, String other, float value) throws IOException {
    assertThat(rows(read("x;y;label\n" + cell + ";1;a\n2;" + other + ";b\n")))
        .startsWith("a: " + value + " 1.0");
  }

  @Test
  void aMarkThatNothingExplainsIsRefused() throws IOException {
    for (String cell : List.of("1,234", "1.234")) {
      assertThat(refusal("x;label\n850;a\n" + cell + ";b\n"))
          .startsWith("line 3: column 'x': '" + cell + "' may have a decimal mark or a thousands");
    }
    assertThat(refusal("x;label\n0.5;a\n0.25;b\n1,5;b\n"))
        .startsWith("line 4: column 'x': expected a decimal point");
    assertThat(rows(read("x,label\n1.234,a\n850,b\n"))).startsWith("a: 1.234");
  }

  @Test
  void aDecimalCommaFarInTheFileExplainsEarlierCells() throws IOException {
    String text = "x\tlabel\n1.234\ta\n" + lines(30_000, i -> i % 7 + "\tb") + "0,5\ta\n";
    assertThat(rows(read(text).select(0, 30_001))).containsExactly("a: 1234.0", "a: 0.5");
  }

  @Test
  void refusesBrokenRowsWithLineAndCause() throws IOException {
    String good = lines(30, i -> i * i + ".5,7," + (i % 2 == 0 ? "a" : "b"));
    String table = "x,y,label\n" + good;
    assertThat(refusal(table + "1,a\n")).isEqualTo("line 32: expected 3 cells, found 2");
    assertThat(refusal(table + "1,5,7,a\n")).isEqualTo("line 32: expected 3 cells, found 4");
    assertThat(refusal("1,a\n" + good)).isEqualTo("line 1: expected 3 cells, found 2");
    assertThat(refusal("x,label\n" + good)).isEqualTo("line 1: expected 3 cells, found 2");
    assertThat(refusal("1.x,7,a\n" + good)).startsWith("line 1: column 1: expected a number");
    assertThat(refusal(table + "1,-inf,a\n")).startsWith("line 32: column 'y': expected a finite");
    assertThat(refusal(table + "1,2,\n")).startsWith("line 32: column 'label': expected a label");
    assertThat(refusal(table + "1,2,\"a\n1,2,b\n")).startsWith("line 32: a cell opens a quote");
    assertThat(refusal("x,y,label\ncm,cm,\n" + good)).startsWith("line 2: column 'x': expected a");
    assertThat(refusal(table + "x,z,label\n" + good))
        .contains("files with different columns were joined");
    assertThat(refusal("x,y,label\n")).isEqualTo("there are no rows of data");
    assertThat(refusal("")).isEqualTo("there are no rows of data");
  }

  @Test
  void aFirstRowThatMayBeHeaderOrDataIsRefused() throws IOException {
    String rows = lines(40, i -> i * 7 % 5 + "," + i % 3 + "," + i % 4);
    assertThat(refusal("0,1,2\n" + rows)).startsWith("line 1: this row may be a header or data");
    assertThat(read("0,1,2\n" + rows, training.withHeader(true).withLabel("2")).rows())
        .isEqualTo(40);
    assertThat(read("0,1,2\n" + rows, training.withHeader(false)).rows()).isEqualTo(41);
    assertThat(read("0,2,1\n" + rows).rows()).isEqualTo(41);
    assertThat(read("0,1\n" + lines(40, i -> i * i + ".5," + i % 2)).rows()).isEqualTo(41);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncodingWhateverTheOptionSays(String name) throws IOException {
    // The last row makes the reader go back to the first.
    String text = "x\tlabel\r\n" + lines(20_000, i -> i % 3 + "\t猫" + i % 2) + "few\t😀\nfew\t😀\n";
    byte[] bytes = compressed("gz", ("\ufeff" + text).getBytes(Charset.forName(name)));
    Path file = Files.write(folder.resolve("a.txt.gz"), bytes);
    assertThat(rows(Datasets.read(file, training.withEncoding(ISO_8859_1))))
        .isEqualTo(rows(read(text)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\t", ",", ", "})
  void strayQuotesSwallowNoRows(String between) throws IOException {
    IntFunction<String> item = i -> i == 20 ? "\"best buy" : i == 30 ? "pipe 12\"" : "nail";
    String text =
        ("x|item|label\n" + lines(50, i -> i % 7 + "|" + item.apply(i) + "|" + i % 2))
            .replace("|", between);
    assertThat(refusal(text)).startsWith("line 22: a quote opens here and closes 10 lines below");
    String otherColumn = text.replace("12\"" + between + "0", "12" + between + "0\"");
    assertThat(refusal(otherColumn)).startsWith("line 22: a quote opens here");
    Dataset plain = read(text, training.withQuotes(false));
    assertThat(plain.rows()).isEqualTo(50);
    assertThat(read(text, predicting(plain.schema())).rows()).isEqualTo(50);
    assertThat(read(text, training.withQuotes(true)).rows()).isEqualTo(40);
  }

  @Test
  void proseOnSeveralLinesIsOneCell() throws IOException {
    assertThat(read("x,label\n1,\"so\nwell, then\nno, sir\"\n2,\"of\n1,000\"\n").rows())
        .isEqualTo(2);
  }

  @Test
  void optionsOverruleTheDelimiterAndTheDecimalMarkAndTheModelKeepsThem() throws IOException {
    Dataset data = read("x:label\n1.234:a\n850:b\n", training.withDelimiter(':').withDecimal(','));
    assertThat(rows(data)).containsExactly("a: 1234.0", "b: 850.0");
    assertThat(rows(read("2.500:b\n", predicting(data.schema())))).containsExactly("b: 2500.0");
    assertThat(rows(read("2.500:b\n", predicting(data.schema()).withDecimal('.'))))
        .containsExactly("b: 2.5");
  }

  @Test
  void theWholeFileTellsAHeaderFromARowOfRareValues() throws IOException {
    String rows = lines(20_000, i -> "c" + i % 3 + ",s" + i % 5 + ",k" + i % 2);
    assertThat(read("c9,s9,k9\n" + rows + "c9,s9,k0\nc0,s0,k9\n").rows()).isEqualTo(20_003);
    String table = "colour,size,kind\n" + rows;
    assertThat(read(table + table + table).classCounts()).containsExactly(30_000, 30_000);
    assertThat(read(lines(90, i -> "c" + i % 3 + ",k" + i % 3), training.withLabel("2")).rows())
        .isEqualTo(90);
  }

  @Test
  void aSecondHeaderWithOtherNamesIsNoRowOfText() throws IOException {
    String rows = lines(90, i -> "c" + i % 3 + ",s" + i % 5 + ",k" + i % 2);
    assertThat(refusal("survey, second wave, spring\nhue,size,kind\n" + rows))
        .startsWith("line 2: this row looks like a header");
    assertThat(refusal("hue,size,label\n" + rows + "size,hue,label\n" + rows))
        .startsWith("column 'label' has its own name in one row");
  }

  @Test
  void aTableOfTextNeedsNoHeader() throws IOException {
    String rows = lines(30, i -> "c" + i % 3 + ",s" + i % 5 + ",k" + i % 2);
    assertThat(rows(read("colour,size,kind\n" + rows))).hasSize(30).isEqualTo(rows(read(rows)));
    assertThat(read(rows.replace(",s", ",s;")).labels()).containsExactly("k0", "k1");
  }

  @Test
  void noEncodingIsGuessedAndAccentsAreComposed() throws IOException {
    Path file = folder.resolve("a.csv");
    Files.writeString(file, "x,label\n1,a\n2,café\n", ISO_8859_1);
    assertThat(refusal(file, training)).startsWith("line 3: column 'label': the text is not UTF-8");
    Files.writeString(file, "größe,label\n1,a\n2,b\n", ISO_8859_1);
    assertThat(refusal(file, training)).startsWith("line 1: the text is not UTF-8");
    assertThat(Datasets.read(file, training.withEncoding(ISO_8859_1)).schema().featureNames())
        .containsExactly("größe");
    assertThat(refusal(file, training.withEncoding(US_ASCII)))
        .startsWith("line 1: the text is not in the encoding");
    Files.writeString(file, "x,label\n1,a\n2,b\n", UTF_16LE);
    assertThat(refusal(file, training)).contains("UTF-16", "--encoding");
    assertThat(read("x,label\n1,café\n2,cafe\u0301\u00a0\n3,b\n").labels())
        .containsExactly("b", "café");
  }
}
