package org.polytron.io.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Bins;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.text.Text;
import org.polytron.io.AtomicFiles;
import org.polytron.io.internal.array.NumpyHeader;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;

/**
 * Writes a model's arrays as an {@code .npz} archive, which {@code numpy.load} opens without
 * pickle: the labels, and each member's encoding and layers.
 */
public final class NumpyExport {
  /** The magic string and the version, 1.0, of an {@code .npy} file. */
  private static final byte[] MAGIC = (NumpyHeader.MAGIC + "\1\0").getBytes(ISO_8859_1);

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
    for (Schema.Column column :
        model.schema() instanceof Schema.Table table ? table.columns() : List.<Schema.Column>of()) {
      if (column.content() instanceof Schema.Words) {
        throw new InvalidDataException(
            "the column "
                + Text.quote(column.name())
                + " holds text, whose features only Polytron can make; serve the model from Java");
      }
    }
    AtomicFiles.write(file, out -> new NumpyExport(out).write(Model.of(model)));
  }

  /** A model of one plain layer has no prefix, so code that knows only those fails on any other. */
  private void write(Model model) throws IOException {
    List<String> prefixes =
        IntStream.range(0, model.members().size())
            .mapToObj(m -> model.isOneLayer() ? "" : m + ".")
            .toList();
    Schema schema = model.encoder().schema();
    text("method", List.of(Setting.spell(model.rule().method())));
    text("labels", model.labels(), model.labels().size());
    text("features", schema.featureNames(), schema.features());
    text("members", prefixes, prefixes.size());
    for (int m = 0; m < prefixes.size(); m++) {
      Member member = model.members().get(m);
      Encoding encoding = model.encoding(member.design());
      write(prefixes.get(m), encoding);
      write(prefixes.get(m), member, model.layersOnRamps(member));
    }
    Rule.LogisticRange range = model.rule().logistic();
    if (range != null) {
      floats("logistic_range", range.low(), range.high());
    }
    zip.finish();
  }

  private void write(String prefix, Encoding encoding) throws IOException {
    Scaling scaling = encoding.scaling();
    int features = scaling.features();
    double[] fills = scaling.fills();
    if (fills.length == 0) {
      fills = new double[features];
      Arrays.fill(fills, Double.NaN);
    }
    array(prefix + "fills", "<f8", Bytes.of(fills), features);
    array(prefix + "centres", "<f8", Bytes.of(scaling.centres()), features);
    floats(prefix + "scales", scaling.scales());
    floats(prefix + "gains", Arrays.copyOf(scaling.gains(), features));
    array(prefix + "unit_rows", "|b1", Bytes.of(new byte[] {(byte) (scaling.unitRows() ? 1 : 0)}));
    Bins bins = encoding.bins();
    if (bins != null) {
      longs(prefix + "bin_features", IntStream.of(bins.features()));
      floats(prefix + "bin_starts", bins.innerKnots());
      floats(prefix + "bin_ends", bins.knots());
    }
  }

  private void write(String prefix, Member member, List<Matrix> layers) throws IOException {
    int hidden = layers.size() - 1;
    array(prefix + "share", "<f4", Bytes.of(new float[] {member.design().share()}));
    array(prefix + "hidden", "<i8", Bytes.of(new long[] {hidden}));
    longs(prefix + "gated", IntStream.range(0, hidden).map(l -> Member.isGated(layers, l) ? 1 : 0));
    for (int l = 0; l <= hidden; l++) {
      Matrix layer = layers.get(l);
      String suffix = l < hidden ? "_" + l : "";
      int inputs = layer.rows() - 1;
      array(
          prefix + "weights" + suffix, "<f4", Bytes.ofRows(layer, inputs), inputs, layer.columns());
      floats(prefix + "bias" + suffix, layer.row(inputs));
    }
    NeuronLayout layout = member.layout();
    longs(prefix + "owners", IntStream.range(0, layout.neurons()).map(layout::classOf));
    array(prefix + "contrast", "<f4", Bytes.of(new float[] {layout.contrast()}));
  }

  private void floats(String name, float... vector) throws IOException {
    array(name, "<f4", Bytes.of(vector), vector.length);
  }

  private void longs(String name, IntStream values) throws IOException {
    long[] vector = values.asLongStream().toArray();
    array(name, "<i8", Bytes.of(vector), vector.length);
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
