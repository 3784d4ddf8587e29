package org.polytron.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.polytron.train.DivergenceException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever a command throws into a message and an exit code. */
final class Faults {
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;

  private Faults() {}

  static int report(Throwable fault, Terminal terminal) {
    if (fault instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return report(wrapper.getCause(), terminal);
    }
    if (fault instanceof Terminal.ClosedPipe) {
      return 0;
    }
    terminal.note("polytron: " + message(fault));
    return fault instanceof ParameterException
            || fault instanceof IllegalArgumentException
            || fault instanceof IOException
        ? BAD_INPUT
        : FAILED;
  }

  static String message(Throwable fault) {
    return switch (fault) {
      case ParameterException usage -> usage.getMessage() + "\n" + hint(usage);
      case NoSuchFileException absent -> absent.getFile() + ": no such file";
      case AccessDeniedException denied -> denied.getFile() + ": permission denied";
      case OutOfMemoryError _ -> outOfMemory();
      case IllegalArgumentException _, IOException _, DivergenceException _, Failure _ ->
          Objects.requireNonNullElse(fault.getMessage(), fault.toString());
      default -> {
        StringWriter trace = new StringWriter();
        fault.printStackTrace(new PrintWriter(trace));
        yield "internal error; please report it\n" + trace;
      }
    };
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
