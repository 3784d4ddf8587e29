package org.polytron.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.polytron.io.internal.store.CheckpointCodec;
import org.polytron.io.internal.store.Container;
import org.polytron.train.TrainingState;

/**
 * An unfinished run as a file, which docs/long-runs.md lays out. A file that is cut, changed or not
 * a checkpoint throws {@link MalformedFileException}.
 *
 * @param request whatever names and values let the caller recognise its own run later
 */
public record Checkpoint(TrainingState state, Map<String, String> request) {

  /** Copies the map, in its order. */
  public Checkpoint {
    request = Collections.unmodifiableMap(new LinkedHashMap<>(request));
  }

  /** Writes with {@link AtomicFiles}: a failure or a kill leaves any earlier checkpoint whole. */
  public void save(Path file) throws IOException {
    Container.CHECKPOINT.write(file, out -> CheckpointCodec.write(out, this));
  }

  public static Checkpoint load(Path file) throws IOException {
    return Container.CHECKPOINT.read(file, CheckpointCodec::read);
  }
}
