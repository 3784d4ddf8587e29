package org.polytron.cli.console;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.polytron.data.InvalidDataException;
import org.polytron.internal.rows.CacheFile;
import org.polytron.train.DivergenceException;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever a command throws into a message and an exit code. */
public final class Faults {
  public static final int FAILED = 1;
  static final int BAD_INPUT = 2;

  private Faults() {}

  public static int report(Throwable fault, Terminal terminal) {
    if (fault instanceof UncheckedIOException wrapper
        && !(fault instanceof CacheFile.Unusable)
        && wrapper.getCause() != null) {
      return report(wrapper.getCause(), terminal);
    }
    if (fault instanceof Terminal.ClosedPipe) {
      return 0;
    }
    terminal.note("polytron: " + message(fault));
    return isBadInput(fault) ? BAD_INPUT : FAILED;
  }

  /** Any other IllegalArgumentException is a bug of ours. */
  private static boolean isBadInput(Throwable fault) {
    return fault instanceof ParameterException
        || fault instanceof InvalidSettingException
        || fault instanceof InvalidDataException
        || fault instanceof IOException;
  }

  public static String message(Throwable fault) {
    if (fault instanceof ParameterException usage) {
      return usage.getMessage() + "\n" + hint(usage);
    } else if (fault instanceof NoSuchFileException absent) {
      return absent.getFile() + ": no such file";
    } else if (fault instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    } else if (fault instanceof OutOfMemoryError) {
      return outOfMemory();
    } else if (isBadInput(fault)
        || fault instanceof DivergenceException
        || fault instanceof CacheFile.Unusable
        || fault instanceof Failure) {
      return Objects.requireNonNullElse(fault.getMessage(), fault.toString());
    }
    StringWriter trace = new StringWriter();
    fault.printStackTrace(new PrintWriter(trace));
    return "internal error; please report it\n" + trace;
  }

  private static String hint(ParameterException usage) {
    String help = "'" + usage.getCommandLine().getCommandName() + " --help' lists the options";
    return usage instanceof UnmatchedArgumentException unknown
            && !unknown.getSuggestions().isEmpty()
        ? "did you mean " + String.join(" or ", unknown.getSuggestions()) + "? " + help
        : help;
  }

  private static String outOfMemory() {
    long megabytes = Runtime.getRuntime().maxMemory() >> 20;
    return "out of memory with a heap of "
        + megabytes
        + " MB; give Java more, as in JAVA_OPTS=-Xmx"
        + (4 * megabytes / 1024 + 1)
        + "g, or train with fewer --neurons or a smaller --batch";
  }
}
