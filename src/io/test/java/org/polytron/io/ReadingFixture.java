package org.polytron.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Writes small files, reads them, and shows the rows as text such as {@code a: 1.0 0.5}. */
abstract class ReadingFixture {
  static final Path SAMPLES = Path.of(System.getProperty("polytron.root"), "testdata");

  @TempDir Path folder;

  final List<String> notes = new ArrayList<>();
  final ReadOptions training =
      ReadOptions.defaults().withNotes(note -> notes.add(note.substring(note.indexOf(": ") + 2)));

  ReadOptions predicting(Schema schema) {
    return training.withSchema(schema).withLabelsRequired(false);
  }

  Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  /** Reads a file whose name does not tell its format. */
  Dataset read(String text, ReadOptions options) throws IOException {
    return Datasets.read(file("data", text), options);
  }

  Dataset read(String text) throws IOException {
    return read(text, training);
  }

  /** The message that refuses some text, from the line on. */
  String refusal(String text, ReadOptions options) throws IOException {
    return refusal(file("data", text), options);
  }

  String refusal(String text) throws IOException {
    return refusal(text, training);
  }

  static String refusal(Path file, ReadOptions options) {
    MalformedFileException e =
        catchThrowableOfType(MalformedFileException.class, () -> Datasets.read(file, options));
    return e == null ? "not refused" : (e.line() > 0 ? "line " + e.line() + ": " : "") + e.reason();
  }

  static List<String> rows(Dataset data) {
    List<String> rows = new ArrayList<>();
    for (long row = 0; row < data.rows(); row++) {
      int k = data.classOf(row);
      StringBuilder text = new StringBuilder(k < 0 ? "" : data.labels().get(k)).append(':');
      for (double value : data.row(row)) {
        text.append(' ').append((float) value);
      }
      rows.add(text.toString());
    }
    return rows;
  }

  static String lines(int count, IntFunction<String> line) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(line.apply(i)).append('\n');
    }
    return text.toString();
  }

  static byte[] compressed(String suffix, String text) throws IOException {
    return compressed(suffix, text.getBytes(UTF_8));
  }

  static byte[] compressed(String suffix, byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (suffix) {
          case "gz" -> new GZIPOutputStream(bytes);
          case "bz2" -> new BZip2CompressorOutputStream(bytes, 1);
          case "xz" -> new XZOutputStream(bytes, new LZMA2Options(0));
          default -> bytes;
        }) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
