package org.polytron.io.internal.table;

import java.io.IOException;
import org.polytron.internal.text.Text;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.Places;
import org.polytron.io.internal.source.RecordFeed;
import org.polytron.io.internal.source.RecordParser;

/** A table in text, whose records all threads parse. */
public abstract class TextTable implements TableSource, Input.Framing {
  protected final Input input;

  /** The input's first bytes, which end with a line end. */
  protected final byte[] head;

  private final int start;
  private final int linesAbove;

  /** A table whose first record is at a place in the head, below so many lines. */
  protected TextTable(Input input, byte[] head, int start, int linesAbove) {
    this.input = input;
    this.head = head;
    this.start = start;
    this.linesAbove = linesAbove;
  }

  /** Parses one thread's records into a chunk. A record's fault is that of its row. */
  public abstract static class Parser extends RecordParser {
    protected final Chunk chunk;

    /** For each of the file's columns, the chunk's, or -1. */
    protected final int[] places;

    protected Parser(Pass pass) {
      this.chunk = new Chunk(pass);
      this.places = pass.places();
    }

    @Override
    public void finish() {
      chunk.finish();
    }

    @Override
    public void commit(Places where) {
      chunk.commit(where);
    }
  }

  protected abstract Parser parser(Pass pass);

  @Override
  public int lastRecordEnd(byte[] bytes, int length) {
    return Text.lastLineEnd(bytes, 0, length);
  }

  @Override
  public void read(Pass pass) throws IOException {
    if (pass.rows() != Pass.Rows.FIRST) {
      input.begin(start);
      new RecordFeed(input, this, linesAbove, () -> parser(pass)).run(pass.threads(), pass.pause());
      return;
    }
    Input.Chunk first = new Input.Chunk();
    first.bytes = head.clone();
    first.length = Text.lastLineEnd(head, 0, head.length - (input.headIsAll() ? 0 : 1));
    Parser parser = parser(pass);
    for (int at = start; at < first.length && parser.line < Pass.FIRST_ROWS; ) {
      at = parser.parseRecord(first, at);
    }
    parser.finish();
    parser.commit((line, reason) -> input.fault(linesAbove + line + 1L, reason));
  }
}
