package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelFilesTest {
  private final byte[] bytes = Models.bytes(Models.random(3, 2));

  @TempDir Path folder;

  ModelFilesTest() throws IOException {}

  private AbstractThrowableAssert<?, ?> assertRefused(byte[] content) throws IOException {
    Path file = Files.write(folder.resolve("a.model"), content);
    return assertThatThrownBy(() -> ModelFiles.load(file))
        .isInstanceOf(MalformedFileException.class);
  }

  @Test
  void refusesAFileCutOrChangedAtAnyByte() throws IOException {
    for (int at = 0; at < bytes.length; at++) {
      byte[] changed = bytes.clone();
      changed[at] ^= (byte) (1 << at % 8);
      for (byte[] content : new byte[][] {Arrays.copyOf(bytes, at), changed}) {
        assertRefused(content).hasMessageContaining(at < 8 ? "not a Polytron model" : "damaged");
        assertThatThrownBy(() -> ModelFiles.load(new ByteArrayInputStream(content)))
            .isInstanceOf(MalformedFileException.class);
      }
    }
    assertRefused(Arrays.copyOf(bytes, bytes.length + 1)).hasMessageContaining("damaged");
  }

  @Test
  void refusesALaterVersionAndAWeightThatIsNotFinite() throws IOException {
    ByteBuffer changed = ByteBuffer.wrap(bytes.clone()).order(ByteOrder.LITTLE_ENDIAN);
    assertRefused(Models.resealed(changed.putInt(8, 4).array()))
        .hasMessageContaining("format version 4");
    // The last member's share, then the tag's length, stand between the weights and that tag.
    int lastWeight = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("provenance") - 12;
    changed.putInt(8, 2).putFloat(lastWeight, Float.NaN);
    assertRefused(Models.resealed(changed.array())).hasMessageContaining("a weight is not finite");
  }

  @Test
  void skipsAnUnknownSectionOnlyIfItsTagSaysSo() throws IOException {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    byte[] optional =
        Models.resealed(
            text.replace("provenance", "proventure").getBytes(StandardCharsets.ISO_8859_1));
    assertThat(ModelFiles.load(new ByteArrayInputStream(optional)).provenance()).isEmpty();
    assertRefused(
            Models.resealed(
                text.replace("provenance", "Proventure").getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContaining("'Proventure' needs a newer Polytron");
  }

  @Test
  void leavesTheRestOfAStream() throws IOException {
    InputStream in = new ByteArrayInputStream(Arrays.copyOf(bytes, bytes.length + 5));
    ModelFiles.load(in);
    assertThat(in.available()).isEqualTo(5);
  }
}
