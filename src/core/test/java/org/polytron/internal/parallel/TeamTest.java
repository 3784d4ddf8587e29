package org.polytron.internal.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The timeout turns a lost wake-up, which would hang, into a failure. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TeamTest {
  @Test
  void everyTaskRunsOnceAndNoMemberRunsTwoAtATime() {
    SplittableRandom random = new SplittableRandom(1);
    AtomicIntegerArray busy = new AtomicIntegerArray(4);
    try (Team team = new Team(4)) {
      for (int job = 0; job < 5000; job++) {
        int members = random.nextInt(1, 6);
        int[] runs = new int[random.nextInt(12)];
        team.run(
            members,
            runs.length,
            (index, member) -> {
              runs[index] += member < members && busy.incrementAndGet(member) == 1 ? 1 : 100;
              busy.decrementAndGet(member);
            });
        assertThat(Arrays.stream(runs).allMatch(count -> count == 1)).as("job %d", job).isTrue();
      }
    }
  }

  @Test
  void sleepingHelpersWakeAndEndOnClose() throws InterruptedException {
    Thread[] threads = new Thread[3];
    try (Team team = new Team(3)) {
      for (int job = 0; job < 50; job++) {
        Phaser meeting = new Phaser(3);
        team.run(
            3,
            (task, member) -> {
              threads[member] = Thread.currentThread();
              meeting.arriveAndAwaitAdvance();
            });
        LockSupport.parkNanos(job * 10_000L);
      }
    }
    assertThat(threads).doesNotHaveDuplicates().startsWith(Thread.currentThread());
    threads[1].join(60_000);
    threads[2].join(60_000);
    assertThat(threads[1].isAlive() || threads[2].isAlive()).isFalse();
  }

  @Test
  void aHelpersFailureReachesTheCallerAndTheTeamWorksOn() {
    try (Team team = new Team(2)) {
      Phaser meeting = new Phaser(2);
      Team.Task failing =
          (task, member) -> {
            meeting.arriveAndAwaitAdvance();
            if (member == 1) {
              throw new OutOfMemoryError("made up");
            }
          };
      assertThatThrownBy(() -> team.run(2, failing))
          .isInstanceOf(OutOfMemoryError.class)
          .hasMessage("made up");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> team.run(9, (task, member) -> Team.checkSize(0)));
      AtomicInteger sum = new AtomicInteger();
      team.run(100, (index, member) -> sum.addAndGet(index));
      assertThat(sum).hasValue(4950);
    }
  }

  @Test
  void anInterruptedCallerStillWaitsAndKeepsItsFlag() {
    AtomicInteger finished = new AtomicInteger();
    Phaser meeting = new Phaser(2);
    try (Team team = new Team(2)) {
      Thread.currentThread().interrupt();
      team.run(
          2,
          (task, member) -> {
            meeting.arriveAndAwaitAdvance();
            LockSupport.parkNanos(member * 20_000_000L);
            finished.incrementAndGet();
          });
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(finished).hasValue(2);
  }
}
