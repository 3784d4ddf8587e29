package org.polytron.jmh;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.polytron.io.export.OnnxExport;
import org.polytron.model.Classifier;

/** ONNX Runtime on the exported model. Its input tensors are made beforehand, and not timed. */
final class OnnxPredictor implements Prediction.Predictor {
  private static final Set<String> OUTPUTS = Set.of("label");

  private final OrtSession session;
  private final List<Map<String, OnnxTensor>> inputs = new ArrayList<>();

  OnnxPredictor(Classifier model, float[][][] batches) throws IOException, OrtException {
    OrtEnvironment environment = OrtEnvironment.getEnvironment();
    Path file = Files.createTempFile("polytron", ".onnx");
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      OnnxExport.write(model, file);
      options.setIntraOpNumThreads(1);
      session = environment.createSession(file.toString(), options);
    } finally {
      Files.delete(file);
    }
    for (int b = 0; b < batches.length; b++) {
      inputs.add(Map.of("input", OnnxTensor.createTensor(environment, batches[b])));
      if (!Arrays.equals((String[]) predict(b), model.predict(batches[b]))) {
        throw new IllegalStateException("ONNX Runtime gives other labels in batch " + b);
      }
    }
  }

  @Override
  public Object predict(int batch) throws OrtException {
    try (OrtSession.Result result = session.run(inputs.get(batch), OUTPUTS)) {
      return result.get(0).getValue();
    }
  }
}
