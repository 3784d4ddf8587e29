package org.polytron.io.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.text.Text;

/** Turns text of other encodings into UTF-8, which is all that the parsers know. */
final class Encodings {
  private Encodings() {}

  /** The encoding that the first bytes' byte-order mark names, if they have one. */
  static @Nullable Charset marked(byte[] head) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setByteArray(head)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_32BE,
                ByteOrderMark.UTF_32LE)
            .get();
    return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : null;
  }

  /** Bytes that the encoding lacks are marked, so that the cell that has them can be named. */
  static InputStream toUtf8(InputStream in, Charset encoding) throws IOException {
    CharsetDecoder decoder =
        encoding
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(Text.UNDECODED));
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(in, decoder))
        .setCharset(UTF_8)
        .get();
  }
}
