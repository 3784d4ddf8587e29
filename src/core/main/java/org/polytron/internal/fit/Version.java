package org.polytron.internal.fit;

import java.util.Objects;

/** Polytron's version. */
public final class Version {
  private Version() {}

  public static String current() {
    // On the module path, a package has no version.
    var module = Version.class.getModule().getDescriptor();
    return module != null
        ? module.rawVersion().orElse("unreleased")
        : Objects.requireNonNullElse(
            Version.class.getPackage().getImplementationVersion(), "unreleased");
  }
}
