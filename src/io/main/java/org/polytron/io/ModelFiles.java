package org.polytron.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.polytron.internal.predict.Model;
import org.polytron.io.internal.store.Container;
import org.polytron.io.internal.store.ModelCodec;
import org.polytron.model.Classifier;

/**
 * Saves and loads models. The same model always gives the same bytes. A file that is cut, changed
 * or not a model throws {@link MalformedFileException}.
 */
public final class ModelFiles {

  private ModelFiles() {}

  /** Writes a model file with {@link AtomicFiles}: a failure leaves any earlier file whole. */
  public static void save(Classifier model, Path file) throws IOException {
    Container.MODEL.write(file, encoder(model));
  }

  /** Writes the same bytes to a stream, which it flushes and leaves open. */
  public static void save(Classifier model, OutputStream out) throws IOException {
    Container.MODEL.write(out, encoder(model));
  }

  public static Classifier load(Path file) throws IOException {
    return Container.MODEL.read(file, ModelCodec::read);
  }

  /** Reads one model and not a byte more, and leaves the stream open. */
  public static Classifier load(InputStream in) throws IOException {
    return Container.MODEL.read(in, ModelCodec::read);
  }

  private static Container.Encoder encoder(Classifier model) {
    return out -> ModelCodec.write(out, Model.of(model));
  }
}
