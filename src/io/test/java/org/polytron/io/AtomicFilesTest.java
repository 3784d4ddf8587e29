package org.polytron.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.polytron.data.InvalidDataException;

@DisabledOnOs(OS.WINDOWS)
class AtomicFilesTest {
  @TempDir Path folder;

  private static void writeAndClose(OutputStream out) throws IOException {
    out.write('n');
    out.close();
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    AtomicFiles.Content failing =
        out -> {
          out.write(new byte[1 << 20]);
          assertThat(file).hasContent("old");
          throw new IOException("disk full");
        };
    assertThatThrownBy(() -> AtomicFiles.write(file, failing)).hasMessage("disk full");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a");
  }

  @Test
  void keepsPermissionsAndFollowsLinks() throws IOException {
    Path file = folder.resolve("a");
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("a"));
    AtomicFiles.write(link, out -> out.write('o'));
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(Files.getPosixFilePermissions(Files.createFile(folder.resolve("usual"))));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw--w----"));
    AtomicFiles.write(link, AtomicFilesTest::writeAndClose);
    assertThat(link).isSymbolicLink();
    assertThat(file).hasContent("n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw--w----");
  }

  @Test
  void refusesAnOutputThatIsAnInputByAnyName() throws IOException {
    Path input = Files.writeString(folder.resolve("a.csv"), "data");
    for (Path output :
        List.of(
            folder.resolve("./a.csv"),
            Files.createSymbolicLink(folder.resolve("soft"), input),
            Files.createLink(folder.resolve("hard"), input))) {
      assertThatThrownBy(() -> AtomicFiles.checkWritable(output, List.of(input)))
          .isInstanceOf(InvalidDataException.class)
          .hasMessage("cannot write " + output + ": it is the input " + input);
    }
  }

  @Test
  void checksAnOutputWithoutLeavingAnything() {
    AtomicFiles.checkWritable(folder.resolve("new"), List.of(folder.resolve("absent")));
    assertThat(folder).isEmptyDirectory();
    assertThatThrownBy(() -> AtomicFiles.checkWritable(folder, List.of()))
        .hasMessageEndingWith("it is a folder");
    assertThatThrownBy(() -> AtomicFiles.checkWritable(folder.resolve("no/a"), List.of()))
        .hasMessageEndingWith("does not exist");
  }
}
