package org.polytron.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;

/**
 * What a command says, in UTF-8: results on standard output, where a failed write is an error, and
 * notes and a status line on standard error.
 */
public final class Terminal {
  /** The reader of standard output has gone, as {@code head} does. That is no error. */
  static final class ClosedPipe extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final OutputStream out;
  private final PrintStream err;
  private final boolean interactive;
  private final Interruption interruption = new Interruption();
  private int statusLength;

  public Terminal(OutputStream out, OutputStream err, boolean interactive) {
    this.out = out;
    this.err = new PrintStream(err, false, UTF_8);
    this.interactive = interactive;
  }

  /** The launcher knows whether standard error is a terminal; Java knows only of the other two. */
  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  public static Terminal system() {
    String told = System.getProperty("polytron.terminal");
    return new Terminal(
        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)),
        new FileOutputStream(FileDescriptor.err),
        told == null ? System.console() != null : Boolean.parseBoolean(told));
  }

  /** Whether a person is watching standard error. */
  public boolean isInteractive() {
    return interactive;
  }

  public Interruption interruption() {
    return interruption;
  }

  public void println(String line) {
    print(line + "\n");
  }

  public void print(String text) {
    write(text.getBytes(UTF_8));
  }

  public void write(byte[] bytes) {
    status("");
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw failed(e);
    }
    if (interactive) {
      flush();
    }
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Writes a line of progress or a warning. */
  public synchronized void note(String line) {
    status("");
    err.print(line + "\n");
    err.flush();
  }

  /** Shows a line that the next output replaces; only on a terminal. */
  public synchronized void status(String line) {
    if (interactive && statusLength + line.length() > 0) {
      err.print("\r" + line + " ".repeat(Math.max(0, statusLength - line.length())) + "\r");
      err.flush();
      statusLength = line.length();
    }
  }

  private static RuntimeException failed(IOException fault) {
    String cause = String.valueOf(fault.getMessage());
    return cause.contains("pipe") || cause.equals(brokenPipeMessage())
        ? new ClosedPipe()
        : new Failure("cannot write to standard output: " + cause, fault);
  }

  /** Java tells errors apart only by the system's words, which follow the user's language. */
  private static String brokenPipeMessage() {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
      return "";
    } catch (IOException broken) {
      return String.valueOf(broken.getMessage());
    }
  }
}
