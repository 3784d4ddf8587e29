package org.polytron.io.internal.source;

import java.io.IOException;
import org.polytron.internal.text.Text;

/** Goes through a text input line by line, without copying. */
public final class Lines {
  /** The line at hand spans [from, to) of these. */
  private byte[] bytes = new byte[0];

  private int from;
  private int to;

  private final Input input;
  private final Input.Chunk chunk = new Input.Chunk();
  private int next;

  public Lines(Input input) {
    this.input = input;
  }

  /** Moves to the next line, less the blanks before it. False at the end. */
  public boolean next() throws IOException {
    while (next == chunk.length) {
      if (!input.hasMore()) {
        return false;
      }
      input.next(chunk, (all, length) -> Text.lastLineEnd(all, 0, length), true);
      bytes = chunk.bytes;
      next = 0;
    }
    from = Text.skipBlanks(bytes, Text.skipByteOrderMark(bytes, next));
    to = from;
    while (!Text.isLineEnd(bytes[to])) {
      to++;
    }
    next = Text.nextLine(bytes, to, chunk.length);
    return true;
  }

  public String text() {
    return Text.tidy(Text.decode(bytes, from, to));
  }
}
