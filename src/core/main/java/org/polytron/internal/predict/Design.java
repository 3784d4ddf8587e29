package org.polytron.internal.predict;

import static org.polytron.internal.predict.Model.require;

import java.util.List;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.math.Seeds;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Method;

/**
 * All of a member but its weights.
 *
 * @param settings complete for its method: what trains it, and what a run goes on with
 * @param encoding the place, in the model's encoder, of the encoding that it reads
 * @param layout which of the last layer's neurons belong to which class
 * @param number its place among its candidate's members, which decides its seed and its fold
 * @param share its weight in the mean of the members' probabilities
 */
public record Design(
    Settings settings, int encoding, NeuronLayout layout, int number, float share) {
  /** Checks the share. */
  public Design {
    require(share > 0 && share <= 1 && number >= 0, "a member's share or number is out of range");
  }

  /** The design of a model's only member. */
  public Design(Settings settings, NeuronLayout layout) {
    this(settings, 0, layout, 0, 1);
  }

  public Design with(Settings others) {
    return new Design(others, encoding, layout, number, share);
  }

  public Design with(int otherEncoding, double otherShare) {
    return new Design(settings, otherEncoding, layout, number, (float) otherShare);
  }

  /** The seed of this member's random choices. */
  public long seed() {
    long seed = settings.get(Setting.SEED);
    return number == 0 ? seed : Seeds.derive(~seed, number);
  }

  /** The name of its candidate; empty if it has none. */
  public String candidate() {
    return settings.getOrOff(Setting.CANDIDATES).isEmpty() ? "" : settings.text(Setting.CANDIDATES);
  }

  /** Checks that it fits a model's outline, and returns its encoding. */
  public Encoding check(List<String> labels, Encoder encoder, Rule rule) {
    require(encoding >= 0 && encoding < encoder.encodings().size(), "a member has no encoding");
    require(
        labels.size() == layout.classes(), "the labels and the neurons' classes differ in number");
    for (int count : layout.counts()) {
      require(
          !rule.method().reconstructs() || count == encoder.schema().features(),
          "AAMSE needs one neuron a feature in each class");
      require(rule.method() != Method.CE || count == 1, "CE needs one neuron a class");
    }
    return encoder.encodings().get(encoding);
  }
}
