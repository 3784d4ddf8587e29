package org.polytron.cli;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.polytron.cli.console.Faults;
import org.polytron.cli.console.Terminal;
import org.polytron.internal.fit.Version;
import org.polytron.train.InvalidSettingException;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;

/** The entry point of {@code polytron}. */
public final class Main {
  private static final List<String> COMMANDS =
      List.of(
          "train",
          "predict",
          "evaluate",
          "explain",
          "tune",
          "inspect",
          "compare",
          "reproduce",
          "info",
          "export",
          "check",
          "completion");

  private static final List<String> TRAINING_COMMANDS = List.of("train", "tune", "compare");

  private Main() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (Relaunch.isNeeded()) {
      System.exit(Relaunch.run(args));
    }
    if (args.length > 1 && TRAINING_COMMANDS.contains(args[0])) {
      WarmUp.start(args);
    }
    Relaunch.followParent();
    Terminal terminal = Terminal.system();
    Runtime.getRuntime().addShutdownHook(new Thread(terminal.interruption()));
    System.exit(run(terminal, args));
  }

  /** Runs one command, and returns its exit code. */
  static int run(Terminal terminal, String... args) {
    try {
      dispatch(terminal, args);
      terminal.flush();
      return 0;
    } catch (IOException | RuntimeException | OutOfMemoryError fault) {
      return Faults.report(fault, terminal);
    } finally {
      terminal.interruption().release();
    }
  }

  /** With a narrower type, the JVM would load every command to verify this method. */
  private static Object create(String name) {
    return switch (name) {
      case "train" -> new TrainCommand();
      case "predict" -> new PredictCommand();
      case "evaluate" -> new EvaluateCommand();
      case "explain" -> new ExplainCommand();
      case "tune" -> new TuneCommand();
      case "inspect" -> new InspectCommand();
      case "compare" -> new CompareCommand();
      case "reproduce" -> new ReproduceCommand();
      case "info" -> new InfoCommand();
      case "export" -> new ExportCommand();
      case "check" -> new CheckCommand();
      case "completion" -> new CompletionCommand();
      default -> throw new AssertionError(name);
    };
  }

  /** Only the command that runs is loaded: reflecting on them all would delay every start. */
  private static void dispatch(Terminal terminal, String[] args) throws IOException {
    if (args.length == 2 && args[0].equals("help")) {
      dispatch(terminal, new String[] {args[1], "--help"});
      return;
    }
    if (args.length == 0 || !COMMANDS.contains(args[0])) {
      describe(terminal, args);
      return;
    }
    CommandLine parser = parser(args[0]);
    parser.setCommandName("polytron " + args[0]);
    if (parser.parseArgs(Arrays.copyOfRange(args, 1, args.length)).isUsageHelpRequested()) {
      terminal.print(parser.getUsageMessage(Ansi.OFF));
    } else {
      parser.<Subcommand>getCommand().run(terminal);
    }
  }

  private static void describe(Terminal terminal, String[] args) throws IOException {
    String first = args.length == 0 ? "" : args[0];
    switch (first) {
      case "-V", "--version" -> terminal.println("polytron " + Version.current());
      case "-h", "--help", "help" -> terminal.print(root().getUsageMessage(Ansi.OFF));
      case "" ->
          throw new InvalidSettingException(
              "expected a command\n" + root().getUsageMessage(Ansi.OFF).stripTrailing());
      default ->
          throw new InvalidSettingException(
              "there is no command '" + first + "'; choose from " + String.join(", ", COMMANDS));
    }
  }

  private static CommandLine parser(String name) {
    Subcommand command = (Subcommand) create(name);
    CommandLine parser =
        new CommandLine(command)
            .setExpandAtFiles(false)
            .setOverwrittenOptionsAllowed(true)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUsageHelpWidth(100)
            .setUsageHelpLongOptionsMaxWidth(30);
    parser.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
    command.addOptions(parser.getCommandSpec());
    return parser;
  }

  /** The parser of every command, for help and for completion. */
  static CommandLine root() {
    CommandSpec spec = CommandSpec.create().name("polytron").mixinStandardHelpOptions(true);
    spec.usageMessage()
        .description("Trains and uses classifiers with several neurons a class.")
        .footer("", "'polytron COMMAND --help' lists a command's options.");
    CommandLine root = new CommandLine(spec);
    for (String name : COMMANDS) {
      root.addSubcommand(name, parser(name));
    }
    return root.setUsageHelpWidth(100);
  }
}
