package org.polytron.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serial;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.classification.ProbabilisticClassificationModel;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.SparkSession;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.predict.Model;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;
import org.polytron.model.ProbabilisticClassifier;
import scala.Option;
import scala.Tuple3;

/** What a {@link PolytronClassifier} trains. Its raw prediction is each class's log odds. */
public final class PolytronClassificationModel
    extends ProbabilisticClassificationModel<Vector, PolytronClassificationModel>
    implements PolytronParams, MLWritable {
  @Serial private static final long serialVersionUID = 1;

  /** In a saved model's folder, an ordinary model file. */
  private static final String MODEL_FILE = "model.polytron";

  /** In a saved model's folder, {@link #numClasses} as text. */
  private static final String CLASSES_FILE = "classes.txt";

  private final String uid;
  private final PortableClassifier classifier;
  private final int classes;

  /** Spark's label for each of our classes. A label that no training row had is not among them. */
  private final int[] labels;

  /** Whether no column is centred, so that a sparse vector loses nothing as floats. */
  private final boolean keepsZeros;

  PolytronClassificationModel(String uid, int classes, Classifier trained) {
    this(new PendingUid(uid), classes, trained);
  }

  private PolytronClassificationModel(PendingUid pending, int classes, Classifier trained) {
    this.uid = pending.uid;
    this.classifier = new PortableClassifier(trained);
    this.classes = classes;
    this.labels = trained.labels().stream().mapToInt(Integer::parseInt).toArray();
    this.keepsZeros = Model.of(trained).encoder().keepsZeros();
  }

  /** The model in Polytron's own terms. Its labels are Spark's: "0", "1" and so on. */
  public ProbabilisticClassifier classifier() {
    return classifier.get();
  }

  @Override
  public String uid() {
    return PendingUid.unlessSet(uid);
  }

  @Override
  public int numClasses() {
    return classes;
  }

  @Override
  public int numFeatures() {
    return classifier().schema().features();
  }

  /** Log odds rank rows even where their probabilities have rounded to 1. */
  @Override
  public Vector predictRaw(Vector features) {
    float[] probabilities = probabilities(features);
    double[] raw = new double[classes];
    // Summed from both ends, since a total less a probability near 1 would cancel.
    double[] others = new double[labels.length];
    for (int k = 1; k < labels.length; k++) {
      others[k] = others[k - 1] + probabilities[k - 1];
    }
    Arrays.fill(raw, logOdds(0, 1));
    double after = 0;
    for (int k = labels.length - 1; k >= 0; k--) {
      raw[labels[k]] = logOdds(probabilities[k], others[k] + after);
      after += probabilities[k];
    }
    return Vectors.dense(raw);
  }

  @Override
  public Vector raw2probabilityInPlace(Vector raw) {
    double[] values = raw.toArray();
    Arrays.setAll(values, k -> 1 / (1 + Math.exp(-values[k])));
    return Vectors.dense(values);
  }

  @Override
  public PolytronClassificationModel copy(ParamMap extra) {
    return copyValues(new PolytronClassificationModel(uid, classes, classifier()), extra)
        .setParent(parent());
  }

  /** Spark's superclasses give this two return types, which only a raw one reconciles. */
  @Override
  @SuppressWarnings({"rawtypes", "unchecked"})
  public Tuple3 findSummaryModel() {
    return super.findSummaryModel();
  }

  @Override
  public MLWriter write() {
    return new MLWriter() {
      @Override
      public void saveImpl(String folder) {
        DefaultParamsWriter.saveMetadata(PolytronClassificationModel.this, folder, sparkSession());
        Path file = new Path(folder, MODEL_FILE);
        try (OutputStream out = fileSystem(file, sparkSession()).create(file);
            OutputStream count =
                fileSystem(file, sparkSession()).create(new Path(folder, CLASSES_FILE))) {
          count.write(Integer.toString(classes).getBytes(UTF_8));
          ModelFiles.save(classifier(), out);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  /** The reader that Spark looks for when it loads a pipeline. */
  public static MLReader<PolytronClassificationModel> read() {
    return new MLReader<>() {
      @Override
      public PolytronClassificationModel load(String folder) {
        var metadata =
            DefaultParamsReader.loadMetadata(
                folder, sparkSession(), PolytronClassificationModel.class.getName());
        Path file = new Path(folder, MODEL_FILE);
        try (InputStream in = fileSystem(file, sparkSession()).open(file)) {
          Classifier trained = ModelFiles.load(in);
          int classes = readClasses(new Path(folder, CLASSES_FILE), sparkSession(), trained);
          var model = new PolytronClassificationModel(metadata.uid(), classes, trained);
          metadata.getAndSetParams(model, Option.empty());
          return model;
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  /** Loads a model that {@code save} wrote. */
  public static PolytronClassificationModel load(String folder) {
    return read().load(folder);
  }

  /** A folder of format version 1 has the number in its model's provenance instead. */
  private static int readClasses(Path file, SparkSession spark, Classifier trained)
      throws IOException {
    if (!fileSystem(file, spark).exists(file)) {
      return Integer.parseInt(trained.provenance().get("spark-classes"));
    }
    try (InputStream in = fileSystem(file, spark).open(file)) {
      return Integer.parseInt(new String(in.readAllBytes(), UTF_8));
    }
  }

  private float[] probabilities(Vector features) {
    if (features.size() != numFeatures()) {
      throw new InvalidDataException(
          "features: expected vectors of size " + numFeatures() + ", found " + features.size());
    }
    if (keepsZeros && features instanceof SparseVector sparse) {
      float[] values = new float[sparse.numActives()];
      for (int p = 0; p < values.length; p++) {
        values[p] = (float) sparse.values()[p];
      }
      return classifier().probabilities(sparse.indices(), values);
    }
    return classifier().probabilities(features.toArray());
  }

  private static double logOdds(double probability, double rest) {
    return Math.log(Math.max(probability, Float.MIN_VALUE) / Math.max(rest, Float.MIN_VALUE));
  }

  private static FileSystem fileSystem(Path file, SparkSession spark) throws IOException {
    return file.getFileSystem(spark.sessionState().newHadoopConf());
  }
}
