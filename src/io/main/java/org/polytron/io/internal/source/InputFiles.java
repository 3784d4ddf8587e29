package org.polytron.io.internal.source;

import java.io.IOException;
import java.util.List;

/** The files of one data set: the first, which stays open, and any more, which each pass opens. */
public record InputFiles(Input first, List<Later> later) {
  /** Takes one input. */
  public interface Visitor {
    void accept(Input input) throws IOException;
  }

  /** Opens a later file for a visitor, and closes it again. */
  public interface Later {
    void visit(Visitor visitor) throws IOException;
  }

  /** Hands over each in turn. */
  public void forEach(Visitor visitor) throws IOException {
    visitor.accept(first);
    for (Later file : later) {
      file.visit(visitor);
    }
  }
}
