package org.polytron.io.internal.source;

import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ChecksumInputStream;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.text.Text;
import org.polytron.io.MalformedFileException;

/** A zip that holds one data file, or NumPy's rows and their labels. */
final class Archive implements Closeable {
  /** What people and archivers pack beside data. */
  private static final String NO_DATA =
      "(?i)(.*/)?(__MACOSX/.*|\\.[^/]*|(readme|licen[cs]es?)([-_ .][^/]*\\.txt|\\.(txt|rst|html?))?|[^/]*\\.(md|pdf|names))";

  /** Zstandard, under its two numbers, would need native code. */
  private static final Set<Integer> ZSTANDARD = Set.of(20, 93);

  private final String name;
  private final ZipFile zip;
  private final List<String> files = new ArrayList<>();

  private final List<String> others = new ArrayList<>();

  /** The ending of the arrays to take, if the archive has both splits. */
  private final String split;

  /** Takes the channel over. */
  Archive(String name, SeekableByteChannel channel, boolean training) throws IOException {
    this.name = name;
    this.split = training ? "train" : "test";
    try {
      this.zip = ZipFile.builder().setSeekableByteChannel(channel).get();
    } catch (IOException e) {
      channel.close();
      throw damaged(e);
    }
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      if (!entry.isDirectory()) {
        (entry.getName().matches(NO_DATA) ? others : files).add(entry.getName());
      }
    }
  }

  /** Says which entries are not read, if any. */
  List<String> notes() {
    List<String> passed = new ArrayList<>(files);
    passed.remove(data());
    passed.remove(labels());
    passed.addAll(others);
    return passed.isEmpty()
        ? List.of()
        : List.of("read " + Text.quote(data()) + ", and passed over " + Text.quoted(passed));
  }

  boolean isSplit() {
    return files.size() > 2 && data().toLowerCase(Locale.ROOT).contains(split);
  }

  /** The name of the entry that has the rows. */
  String data() {
    if (files.stream().anyMatch(file -> file.startsWith("xl/workbook."))
        || files.containsAll(List.of("mimetype", "content.xml"))) {
      throw new MalformedFileException(name, 0, Source.WORKBOOK);
    }
    String rows = files.size() == 1 ? files.get(0) : array("X", "arr_0");
    if (rows == null) {
      boolean arrays = !files.isEmpty() && files.stream().allMatch(file -> file.endsWith(".npy"));
      throw new MalformedFileException(
          name,
          0,
          (arrays
                  ? "expected the arrays X and y, or x_" + split + " and y_" + split + ", found "
                  : "expected one data file in the zip archive, found ")
              + (files.isEmpty() ? "none" : Text.quoted(files))
              + (arrays || files.isEmpty() ? "" : "; unpack it, and name the files that you want"));
    }
    return rows;
  }

  /** The name of the array of labels, or null. */
  @Nullable String labels() {
    return files.size() == 1 ? null : array("y", "arr_1");
  }

  /** The array of a name, as in X, or else of the split, as in x_train or train_x. */
  private @Nullable String array(String given, String unnamed) {
    for (String wanted :
        List.of(
            given, given + "_" + split, split + "_" + given, files.size() == 2 ? unnamed : given)) {
      for (String file : files) {
        if (file.equalsIgnoreCase(wanted + ".npy")) {
          return file;
        }
      }
    }
    return null;
  }

  long size(String file) {
    return zip.getEntry(file).getSize();
  }

  /** An entry's content. The library leaves its checksum to the caller. */
  InputStream open(String file) {
    ZipArchiveEntry entry = zip.getEntry(file);
    if (entry.getGeneralPurposeBit().usesEncryption()
        || !zip.canReadEntryData(entry)
        || ZSTANDARD.contains(entry.getMethod())) {
      throw new MalformedFileException(
          name,
          0,
          "the zip archive is encrypted, or packed in a rare way such as Zstandard; unpack it first");
    }
    try {
      InputStream checked =
          ChecksumInputStream.builder()
              .setChecksum(new CRC32())
              .setExpectedChecksumValue(entry.getCrc())
              .setInputStream(zip.getInputStream(entry))
              .get();
      return new FilterInputStream(checked) {
        @Override
        public int read() {
          byte[] one = new byte[1];
          return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int at, int length) {
          try {
            return checked.read(bytes, at, length);
          } catch (IOException e) {
            throw damaged(e);
          }
        }
      };
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  private MalformedFileException damaged(IOException fault) {
    Throwable cause = fault.getCause() != null ? fault.getCause() : fault;
    return new MalformedFileException(
        name,
        0,
        "the zip archive is truncated or damaged"
            + (cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")"));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
