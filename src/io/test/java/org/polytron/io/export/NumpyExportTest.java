package org.polytron.io.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.polytron.io.export.RandomModels.PLAIN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule.LogisticRange;
import org.polytron.kernel.Matrix;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.train.CceTrainer;

class NumpyExportTest {
  private static final Charset UTF_32LE = Charset.forName("UTF-32LE");

  @TempDir Path folder;

  @Test
  void holdsEveryPartOfTheModel() throws IOException {
    Scaling scaling = RandomModels.everyStep(true);
    Classifier model = RandomModels.of(Method.CCE, PLAIN, scaling, null, 1, 2);
    Matrix weights = Model.of(model).lead().layers().get(0);
    try (ZipFile zip = export(model)) {
      FloatBuffer rows = array(zip, "weights", "<f4", "5,3,").asFloatBuffer();
      for (int j = 0; j < 5; j++) {
        assertThat(rows.slice(3 * j, 3)).isEqualTo(FloatBuffer.wrap(weights.row(j)));
      }
      assertFloats(zip, "bias", weights.row(5));
      assertFloats(zip, "scales", scaling.scales());
      assertFloats(zip, "gains", scaling.gains());
      assertThat(array(zip, "owners", "<i8", "3,").asLongBuffer())
          .isEqualTo(LongBuffer.wrap(new long[] {0, 1, 1}));
      assertThat(array(zip, "centres", "<f8", "5,").asDoubleBuffer())
          .isEqualTo(DoubleBuffer.wrap(scaling.centres()));
      assertThat(array(zip, "fills", "<f8", "5,").asDoubleBuffer())
          .isEqualTo(DoubleBuffer.wrap(scaling.fills()));
      assertThat(array(zip, "unit_rows", "|b1", "").get()).isOne();
      assertThat(UTF_32LE.decode(array(zip, "labels", "<U4", "2,")).toString())
          .isEqualTo("é字 0é字 1");
      assertThat(UTF_32LE.decode(array(zip, "method", "<U3", "")).toString()).isEqualTo("cce");
    }
  }

  @Test
  void writesAbsentStepsAsOnesThatChangeNothing() throws IOException {
    LogisticRange range = new LogisticRange(-1, 2);
    try (ZipFile zip =
        export(RandomModels.of(Method.AAMSE, PLAIN, Scaling.identity(5, false), range, 5, 5))) {
      assertFloats(zip, "gains", new float[5]);
      assertThat(array(zip, "fills", "<f8", "5,").getDouble()).isNaN();
      assertFloats(zip, "logistic_range", new float[] {-1, 2});
    }
  }

  @Test
  void saysWhichHiddenLayerIsGated() throws IOException {
    Dataset data = Dataset.of(new float[][] {{0, 1}, {1, 0}, {1, 1}}, new int[] {0, 1, 0});
    try (ZipFile zip =
        export(
            CceTrainer.builder()
                .candidates("gated")
                .hidden(3, 2)
                .bins(0)
                .members(1)
                .build()
                .fit(data))) {
      assertThat(array(zip, "0.gated", "<i8", "2,").asLongBuffer())
          .isEqualTo(LongBuffer.wrap(new long[] {1, 0}));
      assertThat(array(zip, "0.weights_0", "<f4", "2,6,").remaining()).isEqualTo(48);
      assertThat(array(zip, "0.weights_1", "<f4", "3,2,").remaining()).isEqualTo(24);
    }
  }

  private ZipFile export(Classifier model) throws IOException {
    Path file = folder.resolve("model.npz");
    NumpyExport.write(model, file);
    return new ZipFile(file.toFile());
  }

  private static void assertFloats(ZipFile zip, String name, float[] expected) throws IOException {
    assertThat(array(zip, name, "<f4", expected.length + ",").asFloatBuffer())
        .isEqualTo(FloatBuffer.wrap(expected));
  }

  /** Checks an entry's header against the NPY format, and returns its values. */
  private static ByteBuffer array(ZipFile zip, String name, String type, String shape)
      throws IOException {
    byte[] bytes = zip.getInputStream(zip.getEntry(name + ".npy")).readAllBytes();
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int start = 10 + buffer.getShort(8);
    assertThat(start % 64).isZero();
    assertThat(new String(bytes, 0, start, ISO_8859_1))
        .startsWith("\u0093NUMPY\1\0")
        .contains("{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + ")}")
        .endsWith("\n");
    return buffer.position(start);
  }
}
