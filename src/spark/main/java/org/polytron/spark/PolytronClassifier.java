package org.polytron.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.io.Serial;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.classification.ProbabilisticClassifier;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MetadataUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.parallel.Team;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Rule;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.train.CceTrainer;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.TrainingListener;
import scala.Option;

/**
 * Trains a CCE layer across a cluster. Settings that are left open come from the default recipe.
 * The same input partitions and settings give the same model, whichever tasks fail on the way.
 */
public final class PolytronClassifier
    extends ProbabilisticClassifier<Vector, PolytronClassifier, PolytronClassificationModel>
    implements PolytronParams, DefaultParamsWritable {
  @Serial private static final long serialVersionUID = 1;

  /** Each partition added leaves fewer steps, so by default P of them need this times P^2 rows. */
  private static final double PARTITION_ROWS = 900;

  private final String uid;

  public PolytronClassifier() {
    this(Identifiable.randomUID("polytron"));
  }

  /** The constructor with which Spark copies and loads an estimator. */
  public PolytronClassifier(String uid) {
    this(new PendingUid(uid));
  }

  private PolytronClassifier(PendingUid pending) {
    this.uid = pending.uid;
  }

  /** The reader that Spark looks for when it loads a pipeline. */
  public static MLReader<PolytronClassifier> read() {
    return new DefaultParamsReader<>();
  }

  /** Loads an estimator that {@code save} wrote. */
  public static PolytronClassifier load(String folder) {
    return read().load(folder);
  }

  @Override
  public String uid() {
    return PendingUid.unlessSet(uid);
  }

  public PolytronClassifier setNeurons(int value) {
    return with(neurons(), value);
  }

  public PolytronClassifier setEpochs(int value) {
    return with(epochs(), value);
  }

  public PolytronClassifier setRate(double value) {
    return with(rate(), value);
  }

  public PolytronClassifier setSeed(long value) {
    return with(seed(), value);
  }

  /** Any settings of {@link CceTrainer.Builder#set}, such as {@code "weight-decay=0.01"}. */
  public PolytronClassifier setSettings(String... flagsAndValues) {
    CceTrainer.builder().set(parse(flagsAndValues));
    return with(settings(), flagsAndValues.clone());
  }

  public PolytronClassifier setRounds(int value) {
    return with(rounds(), value);
  }

  /** By default the input's partitions, or fewer if they are small. */
  public PolytronClassifier setPartitions(int value) {
    return with(partitions(), value);
  }

  public PolytronClassifier setWeightCol(String value) {
    return with(weightCol(), value);
  }

  @Override
  public PolytronClassifier copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  @Override
  public PolytronClassificationModel train(Dataset<?> data) {
    Job job = job();
    Dataset<Row> input =
        data.select(
            col(getLabelCol()).cast(DataTypes.DoubleType),
            weights(data).cast(DataTypes.FloatType),
            col(getFeaturesCol()));
    Option<Object> declared = MetadataUtils.getNumClasses(data.schema().apply(getLabelCol()));
    try (Shards shards = new Shards(input, partitionsFor(input))) {
      Census total = shards.total();
      int classes = Math.max(total.classes(), declared.isEmpty() ? 0 : (int) declared.get());
      if (total.rowsOf(total.classes() - 1) == total.rows) {
        return new PolytronClassificationModel(uid, classes, constant(total));
      }
      Rounds training = StartingPoint.choose(job, shards);
      return new PolytronClassificationModel(
          uid,
          classes,
          training.run(isSet(rounds()) ? (int) getOrDefault(rounds()) : training.defaultRounds()));
    }
  }

  /** The model of data that has one class, as a fold or a part of {@code OneVsRest} may. */
  private static Classifier constant(Census total) {
    Encoder encoder =
        new Encoder(new Schema.Plain(total.features), Scaling.identity(total.features, true));
    return Model.ofLayer(
            new Rule(Method.CE),
            List.of(Integer.toString(total.classes() - 1)),
            encoder,
            NeuronLayout.of(1),
            Matrix.zeros(total.features + 1, 1))
        .classifier();
  }

  private Job job() {
    Map<String, String> flags = parse(isSet(settings()) ? getOrDefault(settings()) : new String[0]);
    for (Param<Object> param : List.of(neurons(), epochs(), rate(), seed())) {
      if (isSet(param)) {
        flags.put(param.name(), getOrDefault(param).toString());
      }
    }
    Settings given = Settings.parse(Method.CCE, flags);
    for (Setting<?> setting :
        List.of(
            Setting.VALIDATION_SHARE,
            Setting.PATIENCE,
            Setting.FOLDS,
            Setting.REFIT,
            Setting.AVERAGE)) {
      if (given.unlike(Settings.paper(Method.CCE)).has(setting)) {
        throw new InvalidSettingException(
            setting.name()
                + ": a cluster does not validate as it trains; use TrainValidationSplit");
      }
    }
    return new Job(Method.CCE, given, Team.allCores(), TrainingListener.NONE);
  }

  private Column weights(Dataset<?> data) {
    String name = isSet(weightCol()) ? getOrDefault(weightCol()) : "";
    if (name.isEmpty()) {
      return lit(1);
    }
    if (!(data.schema().apply(name).dataType() instanceof NumericType)) {
      throw new InvalidSettingException("weightCol: expected a column of numbers, found " + name);
    }
    return col(name);
  }

  private int partitionsFor(Dataset<Row> input) {
    return isSet(partitions())
        ? (int) getOrDefault(partitions())
        : Math.clamp(
            (long) Math.sqrt((double) input.count() / PARTITION_ROWS),
            1,
            Math.max(1, input.rdd().getNumPartitions()));
  }

  private static Map<String, String> parse(String[] flagsAndValues) {
    Map<String, String> flags = new LinkedHashMap<>();
    for (String setting : flagsAndValues) {
      String[] halves = setting.split("=", 2);
      if (halves.length < 2) {
        throw new InvalidSettingException("settings: expected flag=value, found " + setting);
      }
      flags.put(halves[0], halves[1]);
    }
    return flags;
  }

  private <T> PolytronClassifier with(Param<T> param, T value) {
    set(param, value);
    return this;
  }
}
