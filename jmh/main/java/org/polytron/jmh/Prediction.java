package org.polytron.jmh;

import ai.onnxruntime.OrtException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.polytron.data.Dataset;
import org.polytron.io.Datasets;
import org.polytron.io.ModelFiles;
import org.polytron.model.Classifier;

/** From raw rows to their labels on one thread, with a saved model and real rows taken in turn. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class Prediction {
  private static final int ROWS = 1024;

  @Param({"polytron", "onnx", "openblas"})
  public String implementation;

  /** The rows in one call. */
  @Param({"1", "256"})
  public int batch;

  @Param("model")
  public String modelFile;

  @Param("data")
  public String dataFile;

  private Predictor predictor;
  private int next;

  /** Predicts one of the batches that it was made for. */
  interface Predictor {
    Object predict(int batch) throws OrtException, XGBoostError;
  }

  @Setup
  public void load() throws IOException, OrtException, XGBoostError {
    Classifier model = ModelFiles.load(Path.of(modelFile));
    Dataset data = Datasets.read(Path.of(dataFile), model.schema());
    float[][][] batches = new float[ROWS / batch][batch][];
    for (int i = 0; i < batches.length * batch; i++) {
      batches[i / batch][i % batch] = floats(data.row(i % data.rows()));
    }
    predictor =
        switch (implementation) {
          case "polytron" ->
              batch == 1 ? b -> model.predict(batches[b][0]) : b -> model.predict(batches[b]);
          case "xgboost" -> new TreePredictor(data, batches);
          case "onnx" -> new OnnxPredictor(model, batches);
          case "openblas" -> new OpenBlasPredictor(model, batches);
          default ->
              throw new IllegalArgumentException("there is no implementation " + implementation);
        };
  }

  static float[] floats(double[] row) {
    float[] floats = new float[row.length];
    IntStream.range(0, row.length).forEach(j -> floats[j] = (float) row[j]);
    return floats;
  }

  @Benchmark
  public Object predict() throws OrtException, XGBoostError {
    next = next + 1 == ROWS / batch ? 0 : next + 1;
    return predictor.predict(next);
  }
}
