package org.polytron.io.internal.read;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;
import org.polytron.io.internal.source.Source;

/** The Parquet files in a folder, as Spark and Arrow write them. */
public final class Folder {
  /** A file, and the columns that stand in the names of its folders. */
  record Part(Path file, SequencedMap<String, String> keys) {}

  private static final String NULL_KEY = "__HIVE_DEFAULT_PARTITION__";

  /** In order. A path that is no folder is its own only part. */
  final List<Part> parts = new ArrayList<>();

  /** What else the folder holds, but for a writer's own marks. */
  final List<String> others = new ArrayList<>();

  private final Path root;

  Folder(Path root) throws IOException {
    this.root = root;
    if (!Source.isStandardInput(root) && Files.isDirectory(root)) {
      add(root, new LinkedHashMap<>());
    }
    if (parts.isEmpty()) {
      parts.add(new Part(root, new LinkedHashMap<>()));
    }
  }

  /** The files that reading a path reads. */
  public static List<Path> filesOf(Path path) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Part part : new Folder(path).parts) {
      files.add(part.file());
    }
    return files;
  }

  private void add(Path folder, SequencedMap<String, String> keys) throws IOException {
    List<Path> entries;
    try (Stream<Path> listing = Files.list(folder)) {
      entries = listing.sorted().toList();
    }
    for (Path entry : entries) {
      String name = String.valueOf(entry.getFileName());
      int equals = name.indexOf('=');
      if (name.equals("_delta_log") || name.equals(".hoodie")) {
        throw new MalformedFileException(
            root.toString(),
            0,
            "this is a "
                + (name.equals(".hoodie") ? "Hudi" : "Delta")
                + " table, whose log Polytron does not read, and its files may hold removed rows; save it as plain Parquet");
      } else if (Files.isDirectory(entry)
          && equals > 0
          && !keys.containsKey(unescaped(name.substring(0, equals)))) {
        SequencedMap<String, String> more = new LinkedHashMap<>(keys);
        String value = unescaped(name.substring(equals + 1));
        more.put(
            unescaped(name.substring(0, equals)), value.equals(NULL_KEY) ? "" : Text.tidy(value));
        add(entry, more);
      } else if (name.matches("(?i)[^._].*\\.parquet") && !Files.isDirectory(entry)) {
        parts.add(new Part(entry, keys));
      } else if (!name.matches("_SUCCESS|\\..*\\.crc")) {
        others.add(root.relativize(entry).toString());
      }
    }
  }

  /** Writers escape signs as URLs do, but leave a plus as it is. */
  private static String unescaped(String name) {
    return URLDecoder.decode(
        name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
  }
}
