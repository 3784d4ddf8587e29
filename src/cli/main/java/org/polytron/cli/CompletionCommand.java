package org.polytron.cli;

import java.io.IOException;
import org.polytron.cli.console.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code polytron completion}. */
@Command(
    description = {
      "Print a completion script for bash and zsh.",
      "Load it with: eval \"$(polytron completion)\""
    })
final class CompletionCommand extends Subcommand {
  @Override
  void run(Terminal terminal) throws IOException {
    terminal.print(AutoComplete.bash("polytron", Main.root()));
  }
}
