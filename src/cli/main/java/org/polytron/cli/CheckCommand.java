package org.polytron.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.polytron.cli.console.Failure;
import org.polytron.cli.console.Json;
import org.polytron.cli.console.Terminal;
import org.polytron.cli.console.Text;
import org.polytron.kernel.KernelCheck;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code polytron check}. */
@Command(description = "Check this machine's kernels against the scalar reference.")
final class CheckCommand extends Subcommand {
  @Option(names = "--json", description = "Print the results as one JSON object.")
  boolean json;

  @Override
  void run(Terminal terminal) throws IOException {
    KernelCheck.Result result = KernelCheck.run();
    if (json) {
      Map<String, Object> members = new LinkedHashMap<>();
      members.put("kernels", result.kernels());
      members.put("java", Runtime.version());
      members.put("errors", result.errors());
      members.put("largest_error", result.largestError());
      members.put("passed", result.passed());
      Json.print(terminal, members);
    } else {
      terminal.println(Text.fact("kernels", result.kernels()));
      terminal.println(Text.fact("java", Runtime.version()));
      result.errors().forEach((kernel, error) -> terminal.println(Text.fact("  " + kernel, error)));
      terminal.println(Text.fact("largest error", result.largestError()));
    }
    if (!result.passed()) {
      terminal.flush();
      throw new Failure(
          "these kernels differ from the reference; use JAVA_OPTS=-Dpolytron.kernels=scalar, and"
              + " please report it");
    }
  }
}
