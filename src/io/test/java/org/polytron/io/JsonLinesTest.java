package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.data.Dataset;

class JsonLinesTest extends ReadingFixture {
  private static final String SOUND = "{\"x\": 1.5, \"label\": \"a\"}\n";

  @Test
  void keysAreColumnsInAnyOrderAndAtAnyDepth() throws IOException {
    Dataset data =
        read(SOUND + "\n{\"label\": \"b\", \"p\": {\"y\": 2, \"v\": [1, NaN]}, \"x\": null}");
    assertThat(data.schema().featureNames()).containsExactly("p.v:1", "p.v:2", "p.y", "x");
    assertThat(rows(data)).containsExactly("a: NaN NaN NaN 1.5", "b: 1.0 NaN 2.0 NaN");
  }

  @Test
  void aKeyMayFirstComeFarInTheFile() throws IOException {
    String text = SOUND.repeat(9000) + "{\"late\": 7, \"label\": \"b\"}\n";
    Dataset data = read(text);
    assertThat(rows(data.select(9000))).containsExactly("b: 7.0 NaN");
    assertThat(rows(read(text, predicting(data.schema())))).isEqualTo(rows(data));
    assertThat(refusal(SOUND, predicting(data.schema()))).contains("no record has the key 'late'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{\"x\": 1,|not JSON",
        "[1]|expected a JSON object",
        "{} {}|found more",
        "{\"x\": 1, \"x\": 2}|'x' is repeated",
        "{\"x\": [{}]}|column 'x': expected",
        "{\"x\": 2, \"label\": [\"a\"]}|expected one label"
      })
  void namesTheLineOfAFault(String line, String cause) throws IOException {
    assertThat(refusal(SOUND + SOUND.replace('a', 'b').replace("lbbel", "label") + line))
        .startsWith("line 3: ")
        .contains(cause);
  }

  @Test
  void noRowsAreSaidToBeNone() throws IOException {
    assertThat(refusal(file("a.jsonl", ""), training))
        .isEqualTo(refusal("x,won\n"))
        .isEqualTo("there are no rows of data");
  }

  @Test
  void oneDocumentIsRefusedByName() throws IOException {
    assertThat(refusal("[\n " + SOUND + "]")).contains("save it as JSON Lines");
  }

  @Test
  void theFirstRecordDoesNotPickTheLabel() throws IOException {
    String rows =
        lines(
            40,
            i ->
                "{\"p\": {\"q\": "
                    + i % 3
                    + "}, \"hue\": \"h"
                    + i % 4
                    + "\", \"won\": "
                    + i % 2
                    + "}");
    assertThat(refusal("{\"won\": 1, \"hue\": \"h1\"}\n" + rows)).endsWith("--label");
    assertThat(read(rows + "{\"p\": null, \"hue\": \"h1\", \"won\": 1}").labels())
        .containsExactly("0", "1");
  }
}
