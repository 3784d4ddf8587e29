package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.polytron.data.Schema;
import org.polytron.io.internal.source.Input;

/** Input that claims or has a huge size is refused in a small heap. */
class LimitsTest extends ReadingFixture {
  /** Prints how each file is refused. */
  public static void main(String[] files) throws IOException {
    for (String name : files) {
      try {
        Path file = Path.of(name);
        System.out.println(name.endsWith(".model") ? ModelFiles.load(file) : Datasets.read(file));
      } catch (MalformedFileException e) {
        System.out.println(e.reason());
      }
    }
  }

  private Path binary(String name, byte[] bytes) throws IOException {
    return Files.write(folder.resolve(name), bytes);
  }

  @Test
  void refusesHugeSizesInASmallHeap() throws Exception {
    Map<Path, String> causes = new LinkedHashMap<>();
    causes.put(file("index.libsvm", "1 2000000000:1\n"), "more than the limit of 134217728");
    String endless = "#".repeat(Input.MAX_RECORD + 1);
    causes.put(file("long.libsvm", endless), "longer than the limit of 64 MB");
    causes.put(file("wide.csv", "1,".repeat(3_000_000) + "1\n"), "limit of 1048576 columns");
    byte[] packed = compressed("xz", "a 1:1\nb 1:2\n");
    // The block's header is made to ask for a dictionary of 1 GB.
    packed[16] = 36;
    CRC32 checksum = new CRC32();
    checksum.update(packed, 12, 8);
    ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).putInt(20, (int) checksum.getValue());
    causes.put(binary("a.xz", packed), "takes 1025 MB, which is over half of the heap; raise -Xmx");
    int huge = Integer.MAX_VALUE;
    causes.put(binary("a-images", IdxTest.idx(8, new int[] {2, huge, huge})), "past the limit");
    binary("b-labels", IdxTest.idx(8, new int[] {huge}, 1, 2));
    causes.put(binary("b-images", IdxTest.idx(8, new int[] {huge, 2}, 1, 2)), "truncated");
    binary("c-labels", IdxTest.idx(8, new int[] {2}, 1, 2));
    causes.put(binary("c-images", IdxTest.idx(8, new int[] {2, 8000, 8000}, 1)), "truncated");
    ByteBuffer model = ByteBuffer.wrap(Models.bytes(Models.random(0, 2)));
    model.order(ByteOrder.LITTLE_ENDIAN).putLong(12, 1L << 40);
    causes.put(binary("length.model", model.array()), "its header claims 1099511627776 bytes");
    model.putInt(20, huge);
    causes.put(binary("size.model", Models.resealed(model.array())), "larger than the file");

    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-cp", System.getProperty("java.class.path")));
    command.add("-Dpolytron.root=" + System.getProperty("polytron.root"));
    command.add(LimitsTest.class.getName());
    causes.keySet().forEach(file -> command.add(file.toString()));
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    assertThat(child.inputReader().lines())
        .zipSatisfy(causes.values(), (line, cause) -> assertThat(line).contains(cause));
    assertThat(child.waitFor()).isZero();
  }

  @Test
  void readsALineThatIsLongerThanAChunk() throws IOException {
    String line = lines(400_000, j -> j + 1 + ":1").replace('\n', ' ');
    assertThat(read("a " + line + "\nb " + line + "\n").row(1)).hasSize(400_000).containsOnly(1);
  }

  @Test
  void limitsClassesAndCategories() throws IOException {
    assertThat(refusal(lines(100_001, i -> i + " 1:1"))).contains("more than 100000 different");
    // More values than are ever counted at once, of which one is common only at the end.
    String many =
        "x,label\n" + lines(600_000, i -> (i > 599_990 ? "late" : "v" + i / 2) + "," + i % 2);
    Schema schema = read(many, training.withThreads(1)).schema();
    assertThat(schema.featureNames()).hasSize((1 << 16) + 1).contains("x=late", "x=(rare)");
    assertThat(read(many, training.withThreads(3)).schema()).isEqualTo(schema);
  }
}
