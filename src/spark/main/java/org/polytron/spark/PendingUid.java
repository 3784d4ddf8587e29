package org.polytron.spark;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The uid of the stage that this thread is constructing. Spark's superclasses ask for it before a
 * subclass has set any field, and Checkstyle 12 cannot parse an assignment ahead of {@code super}.
 */
final class PendingUid {
  private static final ThreadLocal<String> PENDING = new ThreadLocal<>();

  final String uid;

  /** Announces the uid. Make this in the arguments of {@code this(...)}. */
  PendingUid(String uid) {
    this.uid = uid;
    PENDING.set(uid);
  }

  /** A stage's uid, given its field. */
  static String unlessSet(@Nullable String field) {
    return field == null ? Objects.requireNonNull(PENDING.get()) : field;
  }
}
