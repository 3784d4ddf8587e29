package org.polytron.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.encode.Bins;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.internal.text.Text;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.ProbabilisticClassifier;
import org.polytron.train.InvalidSettingException;

/**
 * A model: an encoder, members made of layers, and a decision rule. Training, prediction, files,
 * export and the reports all go through this description. Nobody may change its matrices.
 *
 * @param members the weightiest first; none in the outline of a model that is still in training
 * @param provenance a record of how it was trained, which nothing reads back
 */
public record Model(
    List<String> labels,
    Encoder encoder,
    List<Member> members,
    Rule rule,
    Map<String, String> provenance) {
  /** Checks that the parts fit each other. */
  public Model {
    labels = List.copyOf(labels);
    members = List.copyOf(members);
    provenance = Collections.unmodifiableMap(new LinkedHashMap<>(provenance));
    require(new Labels(labels).size() == labels.size(), "a label is repeated");
    require(
        members.size() <= 1 || rule.method().hasProbabilities(), "only probabilities are averaged");
    for (Member member : members) {
      int inputs = member.design().check(labels, encoder, rule).inputs();
      for (int l = 0; l < member.layers().size(); l++) {
        Matrix layer = member.layers().get(l);
        require(layer.rows() == inputs, "a layer lacks a row for each input and the bias");
        require(layer.isFinite(), "a weight is not finite");
        inputs = layer.columns() / (Member.isGated(member.layers(), l) ? 2 : 1) + 1;
      }
      require(
          !member.layers().isEmpty() && inputs - 1 == member.layout().neurons(),
          "the neurons and the weights differ in number");
    }
  }

  /** A model of one layer that none of our trainers made. */
  public static Model ofLayer(
      Rule rule, List<String> labels, Encoder encoder, NeuronLayout layout, Matrix weights) {
    Design design = new Design(Settings.paper(rule.method()), layout);
    return new Model(
        labels, encoder, List.of(new Member(design, List.of(weights))), rule, Map.of());
  }

  /** The description behind a classifier. */
  public static Model of(Classifier classifier) {
    return Predictor.of(classifier).model();
  }

  /** This model, ready to predict; a {@link ProbabilisticClassifier} for CCE and CE. */
  public Classifier classifier() {
    require(!members.isEmpty(), "it has no members");
    return rule.method().hasProbabilities()
        ? new Predictor.Probabilistic(this)
        : new Predictor(this);
  }

  /** The model of just these members, with the encodings that they read and shares that total 1. */
  public Model keeping(List<Member> kept) {
    List<Integer> used =
        kept.stream().map(member -> member.design().encoding()).distinct().toList();
    double total = kept.stream().mapToDouble(member -> member.design().share()).sum();
    List<Member> renumbered = new ArrayList<>();
    for (Member member : kept) {
      Design design = member.design();
      renumbered.add(
          new Member(
              design.with(used.indexOf(design.encoding()), design.share() / total),
              member.layers()));
    }
    Encoder needed =
        new Encoder(encoder.schema(), used.stream().map(encoder.encodings()::get).toList());
    return new Model(labels, needed, renumbered, rule, provenance);
  }

  /** The same model with another record. */
  public Model recording(Map<String, String> record) {
    return new Model(labels, encoder, members, rule, record);
  }

  /** The same outline with other members. */
  public Model with(List<Member> others) {
    return new Model(labels, encoder, others, rule, provenance);
  }

  /**
   * The place of the positive class: the one named, or for null the model's own; -1 unless there
   * are two.
   */
  public int positive(@Nullable String named) {
    if (named == null) {
      int own =
          members.isEmpty()
              ? -1
              : labels.indexOf(lead().design().settings().getOrOff(Setting.POSITIVE));
      return labels.size() != 2 ? -1 : own >= 0 ? own : 1;
    }
    int place = new Labels(labels).indexOf(named);
    if (labels.size() != 2 || place < 0) {
      throw new InvalidSettingException(
          "positive: "
              + (labels.size() != 2
                  ? "this needs two classes, and there are " + labels.size()
                  : "expected one of " + Text.quoted(labels) + ", found " + Text.quote(named)));
    }
    return place;
  }

  /** The weightiest member. */
  public Member lead() {
    return members.get(0);
  }

  public Encoding encoding(Design design) {
    return encoder.encodings().get(design.encoding());
  }

  /** Whether it is one layer on the scaled features, as in the papers. */
  public boolean isOneLayer() {
    return members.size() == 1
        && lead().layers().size() == 1
        && encoding(lead().design()).bins() == null;
  }

  /** A member's layers, the first of them for the {@link Bins#differences ramps} of any bins. */
  public List<Matrix> layersOnRamps(Member member) {
    List<Matrix> layers = new ArrayList<>(member.layers());
    Bins bins = encoding(member.design()).bins();
    if (bins != null) {
      layers.set(0, bins.differences(layers.get(0)));
    }
    return layers;
  }

  /** The neurons of all members' last layers. */
  public int neurons() {
    int neurons = 0;
    for (Member member : members) {
      neurons += member.layout().neurons();
    }
    return neurons;
  }

  /** Each class's neurons, in all members' last layers. */
  public int[] neuronsPerClass() {
    int[] counts = new int[labels.size()];
    for (Member member : members) {
      Arrays.setAll(counts, k -> counts[k] + member.layout().count(k));
    }
    return counts;
  }

  /** Tells one set of weights from another. */
  public String weightsHash() {
    int hash = 0;
    for (Member member : members) {
      for (Matrix layer : member.layers()) {
        hash = 31 * hash + layer.hashCode();
      }
    }
    return Integer.toHexString(hash);
  }

  static void require(boolean condition, String fault) {
    if (!condition) {
      throw new InvalidDataException("not a valid model: " + fault);
    }
  }
}
