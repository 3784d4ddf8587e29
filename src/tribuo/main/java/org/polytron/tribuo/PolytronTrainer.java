package org.polytron.tribuo;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.polytron.data.DatasetBuilder;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.rows.Labels;
import org.polytron.train.CceTrainer;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.ImmutableFeatureMap;
import org.tribuo.ImmutableOutputInfo;
import org.tribuo.Trainer;
import org.tribuo.WeightedExamples;
import org.tribuo.classification.Label;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.provenance.TrainerProvenance;
import org.tribuo.provenance.impl.TrainerProvenanceImpl;

/**
 * {@link CceTrainer} as a Tribuo trainer. It keeps no random state: the same data and settings give
 * the same model at every invocation. Threads may share it.
 */
public final class PolytronTrainer implements Trainer<Label>, WeightedExamples {
  @Config(description = "Settings by the names of Polytron's flags, such as neurons or epochs.")
  private Map<String, String> settings;

  @Config(description = "The most threads to use, or 0 for one a core.")
  private int threads;

  private final AtomicInteger invocations = new AtomicInteger();

  /** A trainer with the default recipe. */
  public PolytronTrainer() {
    this(Map.of());
  }

  /** A trainer with settings as {@link CceTrainer.Builder#set} takes them. */
  public PolytronTrainer(Map<String, String> settings) {
    this(settings, 0);
  }

  /** The same on at most this many threads; 0 is one a core. */
  public PolytronTrainer(Map<String, String> settings, int threads) {
    this.settings = new TreeMap<>(settings);
    this.threads = threads;
    postConfig();
  }

  /** Checks the settings. Tribuo's configuration system calls this once it has set them. */
  @Override
  public void postConfig() {
    trainer();
  }

  @Override
  public PolytronModel train(Dataset<Label> examples) {
    return train(examples, Map.of());
  }

  @Override
  public PolytronModel train(Dataset<Label> examples, Map<String, Provenance> runProvenance) {
    return train(examples, runProvenance, INCREMENT_INVOCATION_COUNT);
  }

  @Override
  public PolytronModel train(
      Dataset<Label> examples, Map<String, Provenance> runProvenance, int invocationCount) {
    ImmutableFeatureMap features = examples.getFeatureIDMap();
    ImmutableOutputInfo<Label> outputs = examples.getOutputIDInfo();
    checkLabels(examples, outputs);
    ModelProvenance provenance =
        new ModelProvenance(
            PolytronModel.class.getName(),
            OffsetDateTime.now(ZoneId.systemDefault()),
            examples.getProvenance(),
            beginInvocation(invocationCount),
            runProvenance);
    return new PolytronModel(
        "polytron", provenance, features, outputs, trainer().fit(convert(examples, features)));
  }

  @Override
  public int getInvocationCount() {
    return invocations.get();
  }

  @Override
  public void setInvocationCount(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("invocation count: expected 0 or more, found " + count);
    }
    invocations.set(count);
  }

  @Override
  public TrainerProvenance getProvenance() {
    return new TrainerProvenanceImpl(this);
  }

  @Override
  public String toString() {
    return "PolytronTrainer" + settings;
  }

  private CceTrainer trainer() {
    CceTrainer.Builder builder = CceTrainer.builder().set(settings);
    return (threads == 0 ? builder : builder.threads(threads)).build();
  }

  private synchronized TrainerProvenance beginInvocation(int count) {
    if (count != INCREMENT_INVOCATION_COUNT) {
      setInvocationCount(count);
    }
    TrainerProvenance provenance = getProvenance();
    invocations.incrementAndGet();
    return provenance;
  }

  private static void checkLabels(Dataset<Label> examples, ImmutableOutputInfo<Label> outputs) {
    if (examples.getOutputInfo().getUnknownCount() > 0) {
      throw new InvalidDataException("training needs a label in every example");
    }
    Map<String, String> classes = new HashMap<>();
    for (int id = 0; id < outputs.size(); id++) {
      String label = outputs.getOutput(id).getLabel();
      String twin = classes.putIfAbsent(Labels.key(label), label);
      if (twin != null) {
        throw new InvalidDataException(
            "the labels '%s' and '%s' spell one class and are two to Tribuo; rename one"
                .formatted(twin, label));
      }
    }
  }

  private static org.polytron.data.Dataset convert(
      Dataset<Label> examples, ImmutableFeatureMap features) {
    DatasetBuilder builder = new DatasetBuilder();
    ExampleRow row = ExampleRow.reusable(features);
    // The data set's own iterator follows its shuffle, which would change the model.
    for (int i = 0; i < examples.size(); i++) {
      Example<Label> example = examples.getExample(i);
      row.read(example);
      try {
        builder.add(
            row.indices,
            row.values,
            row.count,
            example.getOutput().getLabel(),
            example.getWeight());
      } catch (InvalidDataException e) {
        throw new InvalidDataException("example " + i + ": " + e.getMessage(), e);
      }
    }
    List<Schema.Column> columns = new ArrayList<>();
    for (int id = 0; id < features.size(); id++) {
      columns.add(new Schema.Column(features.get(id).getName(), List.of()));
    }
    return builder.build(new Schema.Table(columns, null));
  }
}
