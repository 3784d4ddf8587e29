package org.polytron.jmh;

import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_sgemm;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_sgemv;

import java.util.Arrays;
import org.bytedeco.javacpp.FloatPointer;
import org.polytron.internal.encode.Batch;
import org.polytron.internal.encode.RowLoader;
import org.polytron.internal.predict.Model;
import org.polytron.model.Classifier;

/**
 * OpenBLAS on the model's weights. It has less to do than the others: its rows are scaled
 * beforehand, and it names the class of the top neuron, with no softmax.
 */
final class OpenBlasPredictor implements Prediction.Predictor {
  private final Classifier model;
  private final int rows;
  private final int features;
  private final int neurons;
  private final FloatPointer[] inputs;
  private final FloatPointer w;
  private final FloatPointer z;
  private final float[] scores;

  OpenBlasPredictor(Classifier model, float[][][] batches) {
    this.model = model;
    this.rows = batches[0].length;
    this.features = model.schema().features() + 1;
    this.neurons = Model.of(model).neurons();
    this.inputs = Arrays.stream(batches).map(this::scaled).toArray(FloatPointer[]::new);
    this.w = Flat.offHeap(Flat.of(Model.of(model).lead().layers().get(0)));
    this.scores = new float[rows * neurons];
    this.z = Flat.offHeap(scores);
    score(0);
    for (int row = 0; row < rows; row++) {
      Flat.checkClose(
          "OpenBLAS",
          model.neuronScores(batches[0][row]),
          Arrays.copyOfRange(scores, row * neurons, (row + 1) * neurons));
    }
  }

  private FloatPointer scaled(float[][] raw) {
    Batch batch = new Batch(Model.of(model).encoder().encodings().get(0).scaling(), rows);
    new RowLoader(Model.of(model).encoder().encodings().get(0).scaling()).load(batch, raw, 0, rows);
    float[] values = new float[rows * features];
    for (int row = 0; row < rows; row++) {
      batch.inputs().copyRow(row, values, row * features);
    }
    return Flat.offHeap(values);
  }

  @Override
  public Object predict(int batch) {
    score(batch);
    String[] labels = new String[rows];
    for (int row = 0; row < rows; row++) {
      int top = 0;
      float best = Float.NEGATIVE_INFINITY;
      for (int n = 0; n < neurons; n++) {
        if (scores[row * neurons + n] > best) {
          best = scores[row * neurons + n];
          top = n;
        }
      }
      labels[row] = model.labels().get(Model.of(model).lead().layout().classOf(top));
    }
    return labels;
  }

  private void score(int batch) {
    FloatPointer x = inputs[batch];
    if (rows == 1) {
      cblas_sgemv(CblasRowMajor, CblasTrans, features, neurons, 1, w, neurons, x, 1, 0, z, 1);
    } else {
      cblas_sgemm(
          CblasRowMajor,
          CblasNoTrans,
          CblasNoTrans,
          rows,
          neurons,
          features,
          1,
          x,
          features,
          w,
          neurons,
          0,
          z,
          neurons);
    }
    z.get(scores);
  }
}
