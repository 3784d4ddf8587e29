package org.polytron.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.polytron.data.Schema;

class TokensTest {
  private static List<String> words(String text) {
    Tokens tokens = new Tokens();
    tokens.split(text);
    return IntStream.range(0, tokens.count).mapToObj(tokens::word).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "Don’t STOP, 'me' 24h!|don't stop , ' me ' 24h !",
        "ΟΔΟΣ οδος Привет|οδοσ οδοσ привет",
        "返品したいＯＫ。|返 品 し た い ok 。",
        "नमस्ते दुनिया।|नमस्ते दुनिया ।",
        "good👍day|good 👍 day"
      })
  void splitsAnyScript(String text, String expected) {
    assertThat(String.join(" ", words(text))).isEqualTo(expected);
  }

  /**
   * Stored models depend on this number, which was taken on JDK 17 and must hold on every other.
   */
  @Test
  void treatsEveryCodePointAsEveryJdkDoes() {
    Tokens tokens = new Tokens();
    long hash = 0;
    for (int point = 0; point <= Character.MAX_CODE_POINT; point++) {
      tokens.split("a" + Character.toString(point) + "b");
      hash = 31 * hash + 7L * tokens.count + tokens.points[1];
    }
    assertThat(hash).isEqualTo(4567289972114913329L);
  }

  @Test
  void aTextFindsEachTermOfItsOwnVocabulary() {
    String text = "Käse # mit 👍 brot";
    Schema.Words words = Vocabulary.of(List.of(text, text + " "), 1000);
    assertThat(words.parts()).contains("käse", " käse", "# mit", "käse  mit", "#<k", "#brot>", "#");
    CellRow row = new CellRow(new Decimals('.'));
    new TextFeatures(words).add(text, 0, row);
    assertThat(row.count).isEqualTo(words.features());
    assertThat(DoubleStream.of(row.dense(row.count)).map(value -> value * value).sum())
        .isCloseTo(1, within(1e-6));
    assertThat(Vocabulary.of(List.of(text, text + " "), 5).features()).isEqualTo(5);
  }
}
