package org.polytron.io.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * A Protocol Buffers message, of the two wire types that an ONNX graph needs. The protobuf library
 * would copy the weights, and its versions clash: Spark and Tribuo each need their own.
 */
final class ProtoMessage {
  private static final int VARINT = 0;
  private static final int LENGTH_DELIMITED = 2;

  private final List<Bytes> content = new ArrayList<>();

  ProtoMessage add(int field, long value) {
    varint((long) field << 3 | VARINT);
    varint(value);
    return this;
  }

  ProtoMessage add(int field, String text) {
    return add(field, Bytes.of(text.getBytes(UTF_8)));
  }

  ProtoMessage add(int field, Bytes bytes) {
    return add(field, bytes.size(), List.of(bytes));
  }

  ProtoMessage add(int field, ProtoMessage message) {
    return add(field, message.size(), message.content);
  }

  private ProtoMessage add(int field, long size, List<Bytes> value) {
    varint((long) field << 3 | LENGTH_DELIMITED);
    varint(size);
    content.addAll(value);
    return this;
  }

  long size() {
    return content.stream().mapToLong(Bytes::size).sum();
  }

  void writeTo(OutputStream out) throws IOException {
    for (Bytes bytes : content) {
      bytes.writeTo(out);
    }
  }

  private void varint(long value) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    out.write((int) rest);
    content.add(Bytes.of(out.toByteArray()));
  }
}
