package org.polytron.internal.math;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** What this JVM and processor can do, read once. */
public final class Platform {
  public static final boolean IS_ARM = System.getProperty("os.arch", "").equals("aarch64");

  private static final @Nullable HotSpotDiagnosticMXBean HOTSPOT = hotSpot();

  /** A JVM that cannot be asked is trusted to fuse, so that it too gives the same bits. */
  public static final boolean HAS_FMA = !option("UseFMA").equals("false");

  private Platform() {}

  /** Why vector code would be missing or slow here, and the cure; null if it will run well. */
  public static @Nullable String vectorObstacle() {
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
      return "the Vector API is not loaded; start Java with --add-modules jdk.incubator.vector";
    }
    if (HOTSPOT == null) {
      return "this JVM is not HotSpot or lacks the module jdk.management; use a full OpenJDK";
    }
    if (!HAS_FMA) {
      return "the processor offers no fused multiply-add; drop -XX:-UseFMA or let the VM expose it";
    }
    if (option("UseJVMCICompiler").equals("true")) {
      return "the JIT compiler is not C2; start Java with -XX:-UseJVMCICompiler";
    }
    if (option("UseCompiler").equals("false")
        || option("MaxVectorSize").isEmpty()
        || (option("TieredCompilation").equals("true")
            && !option("TieredStopAtLevel").equals("4"))) {
      return "the C2 compiler is off; drop -Xint and -XX:TieredStopAtLevel";
    }
    if (Integer.parseInt(option("MaxVectorSize")) < 16) {
      return "vectors are narrower than 128 bits; drop -XX:MaxVectorSize";
    }
    return null;
  }

  /** The bytes before the first element of a {@code float[]}. Only speed depends on it. */
  public static int arrayHeaderBytes() {
    if (option("UseCompactObjectHeaders").equals("true")) {
      return 12;
    }
    if (option("UseCompressedClassPointers").equals("false")) {
      // Until Java 23, the elements began on a multiple of eight bytes.
      return Runtime.version().feature() < 23 ? 24 : 20;
    }
    return 16;
  }

  private static @Nullable HotSpotDiagnosticMXBean hotSpot() {
    return ModuleLayer.boot().findModule("jdk.management").isPresent()
            && !System.getProperty("java.vm.name", "").contains("J9")
        ? ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        : null;
  }

  /** A HotSpot flag's value, or the empty string where there is no such flag. */
  private static String option(String name) {
    try {
      return HOTSPOT == null ? "" : HOTSPOT.getVMOption(name).getValue();
    } catch (IllegalArgumentException absent) {
      return "";
    }
  }
}
