package org.polytron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.polytron.cli.console.Terminal;
import org.polytron.kernel.Kernels;
import tools.jackson.databind.JsonNode;

class MainTest {
  @Test
  void everyCommandHasHelpAndCompletion() {
    String overview = Run.of("--help").succeeded().out();
    String completion = Run.of("completion").succeeded().out();
    for (String name : Main.root().getSubcommands().keySet()) {
      assertThat(overview).contains("\n  " + name + " ");
      assertThat(completion).contains("_picocli_polytron_" + name);
      assertThat(Run.of(name, "--help").succeeded().out())
          .startsWith("Usage: polytron " + name)
          .isEqualTo(Run.of("help", name).out());
    }
    assertThat(completion).contains("--weight-decay");
  }

  @Test
  void theManualNamesEveryOptionOfTheMainCommands() throws IOException {
    String manual = Files.readString(Run.ROOT.resolve("docs/command-line.md"));
    List<String> options = new ArrayList<>();
    for (String name : List.of("train", "predict", "evaluate", "info")) {
      Main.root()
          .getSubcommands()
          .get(name)
          .getCommandSpec()
          .options()
          .forEach(option -> options.add(option.longestName()));
    }
    assertThat(options).filteredOn(option -> !manual.contains(option)).isEmpty();
  }

  @Test
  void refusesAMissingOrUnknownCommand() {
    Run.of(List.of()).refused("expected a command", "predict");
    Run.of("trian").refused("no command 'trian'", "train");
  }

  @Test
  void checksTheKernels() throws IOException {
    JsonNode json = Run.of("check --json").json();
    assertThat(json.get("kernels").textValue()).isEqualTo(Kernels.fastest().name());
    assertThat(json.get("largest_error").doubleValue()).isZero();
    assertThat(json.get("errors")).isNotEmpty();
  }

  @Test
  void erasesTheStatusLineBeforeOtherOutput() {
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(screen, screen, true);
    terminal.status("busy");
    terminal.println("a");
    terminal.note("b");
    assertThat(screen.toString(UTF_8)).isEqualTo("\rbusy\r\r    \ra\nb\n");
  }
}
