package org.polytron.io.internal.read;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.array.ArrayReader;
import org.polytron.io.internal.libsvm.LibsvmReader;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.Input;
import org.polytron.io.internal.source.InputFiles;
import org.polytron.io.internal.source.Source;
import org.polytron.io.internal.table.TableSource;
import org.polytron.train.InvalidSettingException;

/** The files of one data set, less those that are held out, with the first of them open. */
public final class DataFiles implements Closeable {
  private final ReadOptions options;
  private final List<Folder.Part> parts = new ArrayList<>();
  private final Source first;

  /** Whether the only file is held out too, and so cannot be left out. */
  private final boolean allHeldOut;

  public DataFiles(List<Path> paths, ReadOptions given) throws IOException {
    // Later files are opened again in each pass.
    Set<String> said = new HashSet<>();
    this.options =
        given.withNotes(note -> {
          if (said.add(note)) {
            given.note(note);
          }
        });
    for (Path path : paths) {
      add(path);
    }
    if (parts.isEmpty()) {
      throw new InvalidSettingException("files: expected one or more, found none");
    }
    this.allHeldOut = !leaveHeldOut();
    for (Folder.Part part : parts.subList(1, parts.size())) {
      Path file = part.file();
      if (Source.isStandardInput(file)
          || (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file))) {
        throw new MalformedFileException(
            file.toString(), 0, "of several files, only the first can be a pipe");
      }
    }
    this.first = new Source(parts.get(0).file(), options);
  }

  private void add(Path path) throws IOException {
    Folder folder = new Folder(path);
    parts.addAll(folder.parts);
    if (folder.parts.size() > 1) {
      List<String> names =
          folder.parts.stream().map(part -> path.relativize(part.file()).toString()).toList();
      options.note(path + ": found " + names.size() + " files: " + Text.quoted(names));
    }
    if (!folder.others.isEmpty() && !folder.parts.get(0).file().equals(path)) {
      options.note(path + ": passed over " + Text.quoted(folder.others));
    }
  }

  /**
   * Leaves out the files that are held out. Returns false, and does not, if that is the only file.
   */
  private boolean leaveHeldOut() throws IOException {
    Set<Object> held = new HashSet<>();
    for (Path path : options.heldOut()) {
      for (Path file : Folder.filesOf(path)) {
        held.add(identity(file));
      }
    }
    List<Folder.Part> left = new ArrayList<>();
    for (Folder.Part part : held.isEmpty() ? List.<Folder.Part>of() : parts) {
      if (held.contains(identity(part.file()))) {
        left.add(part);
      }
    }
    if (left.size() == parts.size() && parts.size() > 1) {
      throw new InvalidSettingException(
          "every training file is also test or validation data; keep one for training alone");
    } else if (left.size() == parts.size()) {
      return false;
    }
    parts.removeAll(left);
    for (Folder.Part part : left) {
      options.note(part.file() + ": left out of training, since it is scored");
    }
    return true;
  }

  /** What all names of one file share. */
  private static Object identity(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return new Object();
    }
    Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    return key != null ? key : file.toRealPath();
  }

  /** The reader of the first file's format. */
  public FormatReader reader() throws IOException {
    Input input = new Input(first);
    Format format = Format.of(input, options);
    if (allHeldOut && !first.isSplit()) {
      options.note(
          "warning: "
              + first.name()
              + " is both trained on and scored, so that score says nothing of new rows");
    }
    if (options.labelFile() != null && format != Format.ARRAY) {
      throw input.fault(
          0,
          "--labels is for NumPy and IDX rows; a table's labels are in a column, which --label names");
    }
    List<InputFiles.Later> later = new ArrayList<>();
    List<JoinedTable.Part> tables = new ArrayList<>();
    for (Folder.Part part : parts.subList(1, parts.size())) {
      later.add(visitor -> visit(part, format, (_, next) -> visitor.accept(next)));
      tables.add((heading, visitor) ->
          visit(
              part,
              format,
              (own, next) -> visitor.accept(own.table(next, options, heading), part.keys())));
    }
    if (!format.isTable()) {
      InputFiles inputs = new InputFiles(input, later);
      return format == Format.ARRAY
          ? new ArrayReader(inputs, options)
          : new LibsvmReader(inputs, options);
    }
    TableSource table = format.table(input, options, null);
    SequencedMap<String, String> keys = parts.get(0).keys();
    return new TableReader(
        tables.isEmpty() && keys.isEmpty() ? table : new JoinedTable(table, keys, tables), options);
  }

  private interface Visitor {
    void accept(Format format, Input input) throws IOException;
  }

  private void visit(Folder.Part part, Format expected, Visitor visitor) throws IOException {
    try (Source source = new Source(part.file(), options)) {
      Input input = new Input(source);
      Format format = Format.of(input, options);
      if (format != expected && !(format.isTable() && expected.isTable())) {
        throw input.fault(0, "its format is not that of " + first.name());
      }
      visitor.accept(format, input);
    }
  }

  @Override
  public void close() throws IOException {
    first.close();
  }
}
