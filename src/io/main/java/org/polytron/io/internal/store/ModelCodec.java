package org.polytron.io.internal.store;

import static org.polytron.io.internal.store.BinaryReader.require;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Background;
import org.polytron.internal.encode.Bins;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.text.Text;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;

/** The sections of a model, as docs/model-format.md lays them out. An instance gathers them. */
public final class ModelCodec {
  private final List<Encoding> encodings = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();
  private @Nullable Rule rule;
  private @Nullable Schema schema;
  private List<String> labels = List.of();
  private Map<String, String> provenance = Map.of();

  ModelCodec() {}

  public static void write(BinaryWriter file, Model model) throws IOException {
    file.putSection("Rule", out -> writeRule(out, model.rule()));
    file.putSection("Labels", out -> out.putStrings(model.labels()));
    file.putSection("Schema", out -> SchemaCodec.write(out, model.encoder().schema()));
    SchemaCodec.writeContents(file, model.encoder().schema());
    for (Encoding encoding : model.encoder().encodings()) {
      file.putSection("Scaling", out -> writeScaling(out, encoding.scaling()));
      Bins bins = encoding.bins();
      if (bins != null) {
        file.putSection(
            "Bins",
            out -> {
              out.putInts(bins.counts());
              out.putFloats(bins.knots());
            });
      }
      Background background = encoding.background();
      if (background.rows() > 0) {
        file.putSection(
            "background",
            out -> {
              out.putLong(background.rows());
              out.putFloats(background.means());
            });
      }
    }
    for (Member member : model.members()) {
      file.putSection("Member", out -> writeMember(out, member));
    }
    file.putSection("provenance", out -> out.putMap(model.provenance()));
  }

  public static Classifier read(BinaryReader in) throws IOException {
    if (in.version == 1) {
      return VersionOne.readModel(in).classifier();
    }
    ModelCodec codec = new ModelCodec();
    in.getSections(tag -> codec.read(tag, in));
    return codec.model().classifier();
  }

  boolean read(String tag, BinaryReader in) throws IOException {
    switch (tag) {
      case "Rule" -> rule = new Rule(readMethod(in), readRange(in));
      case "Labels" -> labels = in.getStrings();
      case "Schema" -> schema = SchemaCodec.read(in, 2);
      case "Content" -> schema = SchemaCodec.readContent(in, present(schema));
      case "Scaling" -> encodings.add(new Encoding(readScaling(in)));
      case "Member" -> members.add(new Member(readDesign(in), in.getMatrices()));
      case "Bins" ->
          encodings.add(new Encoding(takeLast().scaling(), new Bins(in.getInts(), in.getFloats())));
      case "background" ->
          encodings.add(takeLast().with(new Background(in.getLong(), in.getFloats())));
      case "provenance" -> provenance = in.getMap();
      default -> {
        return false;
      }
    }
    return true;
  }

  private Encoding takeLast() {
    return present(encodings.isEmpty() ? null : encodings.remove(encodings.size() - 1));
  }

  Model model() {
    return new Model(
        labels, new Encoder(present(schema), encodings), members, present(rule), provenance);
  }

  static <T> T present(@Nullable T section) {
    require(section != null, "a section is absent or out of order");
    return Objects.requireNonNull(section);
  }

  private static void writeRule(BinaryWriter out, Rule rule) throws IOException {
    out.putString(rule.method().name());
    Rule.LogisticRange logistic = rule.logistic();
    out.putBoolean(logistic != null);
    if (logistic != null) {
      out.putFloat(logistic.low());
      out.putFloat(logistic.high());
    }
  }

  static Method readMethod(BinaryReader in) throws IOException {
    String name = in.getString();
    for (Method method : Method.values()) {
      if (method.name().equals(name)) {
        return method;
      }
    }
    throw new IllegalArgumentException("unknown method " + Text.quote(name));
  }

  static Rule.@Nullable LogisticRange readRange(BinaryReader in) throws IOException {
    return in.getBoolean() ? new Rule.LogisticRange(in.getFloat(), in.getFloat()) : null;
  }

  private static void writeMember(BinaryWriter out, Member member) throws IOException {
    writeDesign(out, member.design());
    out.putInt(member.layers().size());
    for (Matrix layer : member.layers()) {
      out.putMatrix(layer);
    }
  }

  static void writeDesign(BinaryWriter out, Design design) throws IOException {
    out.putMap(design.settings().flags());
    out.putInt(design.encoding());
    out.putInts(design.layout().counts());
    out.putFloat(design.layout().contrast());
    out.putInt(design.number());
    out.putFloat(design.share());
  }

  Design readDesign(BinaryReader in) throws IOException {
    return new Design(
        complete(in.getMap(), present(rule).method()),
        in.getInt(),
        readLayout(in),
        in.getInt(),
        in.getFloat());
  }

  /** A setting that did not exist when the file was written was off, as it is in the paper. */
  static Settings complete(Map<String, String> stored, Method method) {
    return known(stored, method).over(Settings.paper(method));
  }

  /** Those of a file's settings that still exist. */
  static Settings known(Map<String, String> stored, Method method) {
    Map<String, String> known = new LinkedHashMap<>(stored);
    known.keySet().retainAll(Settings.paper(method).flags().keySet());
    return Settings.parse(method, known);
  }

  static NeuronLayout readLayout(BinaryReader in) throws IOException {
    int[] counts = in.getInts();
    in.requireRoom(Arrays.stream(counts).asLongStream().map(Math::abs).sum() * Float.BYTES);
    return NeuronLayout.of(counts).withContrast(in.getFloat());
  }

  private static void writeScaling(BinaryWriter out, Scaling scaling) throws IOException {
    out.putDoubles(scaling.fills());
    out.putDoubles(scaling.centres());
    out.putFloats(scaling.scales());
    out.putFloats(scaling.gains());
    out.putBoolean(scaling.unitRows());
    out.putBoolean(scaling.sparse());
  }

  static Scaling readScaling(BinaryReader in) throws IOException {
    return new Scaling(
        in.getDoubles(),
        in.getDoubles(),
        in.getFloats(),
        in.getFloats(),
        in.getBoolean(),
        in.getBoolean());
  }
}
