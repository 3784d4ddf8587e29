package org.polytron.io;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.polytron.data.InvalidDataException;
import org.polytron.io.internal.array.ArrayLabels;
import org.polytron.io.internal.read.Folder;
import org.polytron.io.internal.source.Source;

/** Writes files whole or not at all. */
public final class AtomicFiles {
  private static final int MAX_LINKS = 40;
  private static final Set<Path> UNFINISHED = ConcurrentHashMap.newKeySet();

  /** Writes a file's bytes. It may close the stream, and need not. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private AtomicFiles() {}

  /**
   * Writes a temporary file beside the output, forces it to disk, and renames it. A failure leaves
   * any earlier file as it was. That file's permissions are kept, and a symbolic link is followed.
   * A device, a pipe or an open descriptor such as /dev/stdout is written directly, after what it
   * holds.
   */
  public static void write(Path output, Content content) throws IOException {
    if (isDevice(output)) {
      try (OutputStream out = openDirectly(output)) {
        content.writeTo(out);
      }
      return;
    }
    Path target = target(output);
    Path temporary = temporaryBeside(target);
    UNFINISHED.add(temporary);
    try {
      try (FileChannel channel = create(temporary, target);
          OutputStream out = new Unclosed(Channels.newOutputStream(channel))) {
        content.writeTo(out);
        out.flush();
        channel.force(true);
      }
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      UNFINISHED.remove(temporary);
      Files.deleteIfExists(temporary);
    }
    forceFolder(target.resolveSibling("."));
  }

  /** Opening a descriptor's file again would not share its position with the shell. */
  private static OutputStream openDirectly(Path output) throws IOException {
    String descriptor = descriptor(output);
    if ("1".equals(descriptor) || "2".equals(descriptor)) {
      return new Unclosed(
          new FileOutputStream("1".equals(descriptor) ? FileDescriptor.out : FileDescriptor.err));
    }
    return new BufferedOutputStream(
        Files.newOutputStream(output, Files.isRegularFile(output) ? APPEND : WRITE));
  }

  /** The number of this process's descriptor that a path or its links name, if they name one. */
  private static @Nullable String descriptor(Path path) {
    try {
      Path link = path.toAbsolutePath();
      for (int links = 0; links < MAX_LINKS && Files.exists(link); links++) {
        if (link.getParent() != null && Files.isSameFile(link.getParent(), Path.of("/dev/fd"))) {
          return String.valueOf(link.getFileName());
        }
        if (!Files.isSymbolicLink(link)) {
          break;
        }
        link = link.resolveSibling(Files.readSymbolicLink(link));
      }
    } catch (IOException _) {
      // Not every system has such names.
    }
    return null;
  }

  /** For a shutdown hook: removes the temporary files of the writes that are under way. */
  public static void discardUnfinished() {
    for (Path temporary : UNFINISHED) {
      try {
        Files.deleteIfExists(temporary);
      } catch (IOException _) {
        // The JVM is ending, and the output itself is whole.
      }
    }
  }

  /**
   * Checks, before long work, that an output can be written and is none of the inputs by any name.
   * The labels beside IDX images count as an input, and so does a file on standard input.
   *
   * @throws InvalidDataException if not, with the cause
   */
  public static void checkWritable(Path output, Collection<Path> inputs) {
    try {
      for (Path input : Files.isRegularFile(output) ? filesOf(inputs) : List.<Path>of()) {
        if (Files.exists(input) && Files.isSameFile(output, input)) {
          throw new FileSystemException(output.toString(), null, "it is the input " + input);
        }
      }
      if (isDevice(output)) {
        return;
      }
      Path target = target(output);
      Path probe = temporaryBeside(target);
      create(probe, target).close();
      Files.delete(probe);
    } catch (IOException e) {
      String reason = e instanceof FileSystemException fault ? fault.getReason() : e.getMessage();
      throw new InvalidDataException(
          "cannot write " + output + ": " + (reason == null ? "permission denied" : reason), e);
    }
  }

  private static List<Path> filesOf(Collection<Path> inputs) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path input : inputs) {
      files.addAll(Folder.filesOf(Source.isStandardInput(input) ? Path.of("/dev/stdin") : input));
      if (Files.exists(input)) {
        files.addAll(ArrayLabels.beside(input));
      }
    }
    return files;
  }

  /**
   * Whether a path is a device, a pipe or an open descriptor, which is written directly and has
   * nothing beside it.
   */
  public static boolean isDevice(Path path) {
    return Files.exists(path)
        && !Files.isDirectory(path)
        && (!Files.isRegularFile(path) || descriptor(path) != null);
  }

  /** The file that an output's links lead to, which need not exist yet but must be writable. */
  private static Path target(Path output) throws IOException {
    Path target = output.toAbsolutePath();
    for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(target); links++) {
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    String reason;
    if (Files.isSymbolicLink(target)) {
      reason = "its symbolic links form a loop";
    } else if (Files.isDirectory(target)) {
      reason = "it is a folder";
    } else if (!Files.isDirectory(target.resolveSibling("."))) {
      reason = "the folder " + target.getParent() + " does not exist";
    } else if (Files.exists(target) && !Files.isWritable(target)) {
      reason = "it is read-only";
    } else {
      return target;
    }
    throw new FileSystemException(output.toString(), null, reason);
  }

  private static Path temporaryBeside(Path target) {
    return target.resolveSibling(
        ".polytron-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
  }

  /** Creates a file that is at no moment more open than the one that it will replace. */
  private static FileChannel create(Path file, Path replaced) throws IOException {
    if (!Files.exists(replaced) || !isPosix(replaced)) {
      return FileChannel.open(file, CREATE_NEW, WRITE);
    }
    PosixFileAttributes old = Files.readAttributes(replaced, PosixFileAttributes.class);
    FileChannel channel =
        FileChannel.open(
            file,
            Set.of(CREATE_NEW, WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    try {
      view.setPermissions(old.permissions());
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (FileSystemException _) {
      // Only some users may give a file away, and some file systems have no owners.
    }
    return channel;
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void forceFolder(Path folder) {
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    } catch (IOException _) {
      // Not every system can open a folder. The file is whole either way.
    }
  }

  /** Leaves open what it writes to: a channel that is yet to be forced, or a standard stream. */
  private static final class Unclosed extends BufferedOutputStream {
    Unclosed(OutputStream out) {
      super(out, 1 << 16);
    }

    @Override
    public void close() throws IOException {
      flush();
    }
  }
}
