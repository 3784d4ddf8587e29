package org.polytron.internal.parallel;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.polytron.train.InvalidSettingException;

/**
 * The calling thread and some helpers, for jobs as short as ten microseconds. Task i goes to member
 * i mod size whenever that member is free, which keeps its data in one cache; a member that is done
 * takes over what has not begun, so a helper that the system has put aside holds nobody up.
 *
 * <p>Helpers start when first needed, spin briefly between jobs and then sleep. One thread at a
 * time may call {@link #run}.
 */
public final class Team implements AutoCloseable {
  /** Longer than the serial stretches of a training step, and far shorter than a time slice. */
  private static final long SPIN_NANOS = 200_000;

  private static final int MOST_THREADS = 4096;

  /** Claims lie a cache line apart. */
  private static final int SPACING = 16;

  /** One of a job's tasks. */
  @FunctionalInterface
  public interface Task {
    /** Runs task {@code index}. No two tasks run at once with the same {@code member}. */
    void run(int index, int member);
  }

  private final @Nullable Thread[] helpers;
  private final AtomicInteger sleepers = new AtomicInteger();
  private volatile @Nullable Job job;
  private volatile boolean closed;

  /** A team of this many threads, the caller included. */
  public Team(int size) {
    this.helpers = new Thread[checkSize(size)];
  }

  /** Returns a number of threads if a team can have it. */
  public static int checkSize(int size) {
    if (size < 1 || size > MOST_THREADS) {
      throw new InvalidSettingException(
          "threads: expected 1 to " + MOST_THREADS + ", found " + size);
    }
    return size;
  }

  /** The number of threads that keeps every core busy. */
  public static int allCores() {
    return Runtime.getRuntime().availableProcessors();
  }

  /** Throws if this thread has been interrupted, or the one that it helps. The status stays set. */
  public static void checkInterrupt() {
    Thread thread = Thread.currentThread();
    while (thread instanceof Helper helper) {
      thread = helper.owner;
    }
    if (thread.isInterrupted()) {
      throw new CancellationException("training was interrupted");
    }
  }

  public int size() {
    return helpers.length;
  }

  /** Runs tasks 0 to count - 1 on the whole team, and waits for them. */
  public void run(int count, Task task) {
    run(size(), count, task);
  }

  /**
   * The same on the first {@code members} only. If tasks throw, one of the exceptions is rethrown.
   */
  public void run(int members, int count, Task task) {
    int used = Math.min(Math.min(members, count), size());
    if (used <= 1) {
      for (int index = 0; index < count; index++) {
        task.run(index, 0);
      }
      return;
    }
    Job current = new Job(used, count, task);
    job = current;
    wake(used);
    current.work(0);
    current.await();
  }

  private void wake(int used) {
    boolean anyAsleep = sleepers.get() > 0;
    for (int member = 1; member < used; member++) {
      if (helpers[member] == null) {
        int self = member;
        Thread helper = new Helper(() -> serve(self), member);
        helper.start();
        helpers[member] = helper;
      } else if (anyAsleep) {
        LockSupport.unpark(helpers[member]);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void serve(int member) {
    Job done = null;
    long idleSince = System.nanoTime();
    while (!closed) {
      Job next = job;
      if (next != done && next != null && member < next.members) {
        next.work(member);
        done = next;
        idleSince = System.nanoTime();
      } else if (System.nanoTime() - idleSince < SPIN_NANOS) {
        Thread.onSpinWait();
      } else {
        sleepers.incrementAndGet();
        if (job == next && !closed) {
          LockSupport.park(this);
        }
        sleepers.decrementAndGet();
      }
    }
  }

  /** Lets the helpers end. */
  @Override
  public void close() {
    closed = true;
    for (Thread helper : helpers) {
      LockSupport.unpark(helper);
    }
  }

  private static final class Helper extends Thread {
    private final Thread owner = Thread.currentThread();

    Helper(Runnable work, int member) {
      super(work, "polytron-" + member);
      setDaemon(true);
    }
  }

  private static final class Job {
    private final int members;
    private final int count;
    private final Task task;
    private final AtomicIntegerArray claims;
    private final AtomicInteger unfinished;
    private final Thread caller = Thread.currentThread();
    private volatile boolean callerSleeps;
    private volatile @Nullable Throwable failure;

    Job(int members, int count, Task task) {
      this.members = members;
      this.count = count;
      this.task = task;
      this.claims = new AtomicIntegerArray(members * SPACING);
      this.unfinished = new AtomicInteger(count);
    }

    /** Works through the member's own queue, then through the others'. */
    void work(int member) {
      for (int i = 0; i < members && unfinished.get() > 0; i++) {
        int queue = (member + i) % members;
        while (queue + (long) claims.get(queue * SPACING) * members < count) {
          long index = queue + (long) claims.getAndIncrement(queue * SPACING) * members;
          if (index < count) {
            perform((int) index, member);
          }
        }
      }
    }

    private void perform(int index, int member) {
      try {
        if (failure == null) {
          task.run(index, member);
        }
      } catch (RuntimeException | Error e) {
        failure = e;
      } finally {
        if (unfinished.decrementAndGet() == 0 && callerSleeps) {
          LockSupport.unpark(caller);
        }
      }
    }

    void await() {
      long since = System.nanoTime();
      while (unfinished.get() > 0) {
        if (callerSleeps) {
          LockSupport.park(this);
        } else if (System.nanoTime() - since < SPIN_NANOS) {
          Thread.onSpinWait();
        } else {
          callerSleeps = true;
        }
      }
      if (failure instanceof RuntimeException e) {
        throw e;
      }
      if (failure instanceof Error e) {
        throw e;
      }
    }
  }
}
