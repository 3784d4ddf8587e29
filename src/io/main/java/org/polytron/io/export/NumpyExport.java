package org.polytron.io.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.net.Model;
import org.polytron.internal.net.Rule;
import org.polytron.io.AtomicFiles;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;

/**
 * Writes a model's arrays as an {@code .npz} archive, which {@code numpy.load} opens without
 * pickle: the weights, the bias, each neuron's class, the labels and the steps of the scaling.
 */
public final class NumpyExport {
  /** The magic string and the version, 1.0, of an {@code .npy} file. */
  private static final byte[] MAGIC = "\u0093NUMPY\1\0".getBytes(ISO_8859_1);

  /** An array's values start at a multiple of this. */
  private static final int ALIGNMENT = 64;

  /** One date for all entries, so that the same model gives the same bytes. */
  private static final LocalDateTime DATE = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final ZipOutputStream zip;

  private NumpyExport(OutputStream out) {
    this.zip = new ZipOutputStream(out);
    zip.setLevel(Deflater.NO_COMPRESSION);
  }

  /** Writes the file whole or not at all. */
  public static void write(Classifier model, Path file) throws IOException {
    AtomicFiles.write(file, out -> new NumpyExport(out).write(Model.of(model)));
  }

  private void write(Model model) throws IOException {
    Scaling scaling = model.encoding(model.lead().design()).scaling();
    NeuronLayout layout = model.lead().layout();
    Matrix weights = model.lead().layers().get(0);
    int features = scaling.features();
    int neurons = layout.neurons();
    long[] owners = IntStream.range(0, neurons).mapToLong(layout::classOf).toArray();
    double[] fills = scaling.fills();
    if (fills.length == 0) {
      fills = new double[features];
      Arrays.fill(fills, Double.NaN);
    }
    text("method", List.of(model.rule().method().name().toLowerCase(Locale.ROOT)));
    array("weights", "<f4", Bytes.ofRows(weights, features), features, neurons);
    array("bias", "<f4", Bytes.of(weights.row(features)), neurons);
    array("owners", "<i8", Bytes.of(owners), neurons);
    array("contrast", "<f4", Bytes.of(new float[] {layout.contrast()}));
    text("labels", model.labels(), layout.classes());
    text("features", model.encoder().schema().featureNames(), features);
    array("fills", "<f8", Bytes.of(fills), features);
    array("centres", "<f8", Bytes.of(scaling.centres()), features);
    array("scales", "<f4", Bytes.of(scaling.scales()), features);
    array("gains", "<f4", Bytes.of(Arrays.copyOf(scaling.gains(), features)), features);
    array("unit_rows", "|b1", Bytes.of(new byte[] {(byte) (scaling.unitRows() ? 1 : 0)}));
    Rule.LogisticRange range = model.rule().logistic();
    if (range != null) {
      array("logistic_range", "<f4", Bytes.of(new float[] {range.low(), range.high()}), 2);
    }
    zip.finish();
  }

  /** NumPy holds text as code points, padded with zeros to the longest. */
  private void text(String name, List<String> texts, int... shape) throws IOException {
    int width =
        texts.stream().mapToInt(text -> text.codePointCount(0, text.length())).reduce(1, Math::max);
    int size = width * Integer.BYTES;
    Bytes data =
        new Bytes(
            (long) texts.size() * size,
            texts.size(),
            i -> Bytes.encode(size, out -> texts.get(i).codePoints().forEach(out::putInt)));
    array(name, "<U" + width, data, shape);
  }

  private void array(String name, String type, Bytes data, int... shape) throws IOException {
    String dimensions = IntStream.of(shape).mapToObj(n -> n + ",").collect(Collectors.joining());
    String fields =
        "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + dimensions + ")}";
    int padding = Math.floorMod(-(MAGIC.length + Short.BYTES + fields.length() + 1), ALIGNMENT);
    byte[] header = (fields + " ".repeat(padding) + "\n").getBytes(ISO_8859_1);
    ZipEntry entry = new ZipEntry(name + ".npy");
    entry.setTimeLocal(DATE);
    zip.putNextEntry(entry);
    OutputStream out = new BufferedOutputStream(zip, 1 << 16);
    out.write(MAGIC);
    out.write(Bytes.encode(Short.BYTES, length -> length.putShort((short) header.length)));
    out.write(header);
    data.writeTo(out);
    out.flush();
    zip.closeEntry();
  }
}
