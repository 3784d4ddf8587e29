package org.polytron.internal.fit;

import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.predict.Design;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.train.InvalidSettingException;

/**
 * The rows of a run: those that each member trains on, its own fold, and any validation data. What
 * members have in common is dealt and encoded once.
 */
public final class RunData {
  /** The most rows that are dealt into folds. */
  private static final int POOL = 1 << 18;

  /** With fewer rows, a fold would tell nothing and its loss would be felt. */
  private static final int FEWEST_ROWS = 20;

  /**
   * Up to this many inputs, finding and scaling a row costs far more than fetching it as floats.
   */
  private static final int NARROW = 128;

  private final int threads;
  private final Dataset training;
  private final @Nullable Dataset validation;
  private final Map<Encoding, AtomicReference<EncodedData>> encoded =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final Map<List<Long>, FoldPlan> plans = new HashMap<>();

  /** Rows that are dealt and encoded on so many threads. */
  public RunData(Dataset training, @Nullable Dataset validation, int threads) {
    this.threads = threads;
    this.training = training;
    this.validation = validation;
  }

  /** Holds out the random share that the settings ask for, or else keeps the data as given. */
  public static RunData split(
      Dataset data, @Nullable Dataset validation, Settings settings, int threads) {
    double share = settings.get(Setting.VALIDATION_SHARE);
    if (share == 0) {
      return new RunData(data, validation, threads);
    }
    if (validation != null) {
      throw new InvalidSettingException("validation: expected data or a share, found both");
    }
    ClassTotals.checkLabelled(data);
    Permutation order =
        new Permutation(data.rows(), Randomness.SPLIT.seed(settings.get(Setting.SEED)));
    long held = (long) Math.ceil(share * data.rows());
    return new RunData(
        data.select(data.rows() - held, i -> order.applyAsLong(i + held)),
        data.select(held, order),
        threads);
  }

  /** All the rows that any member trains on. */
  public Dataset training() {
    return training;
  }

  /** The rows that a member trains on, as they are. */
  public Dataset training(Design design) {
    return withoutFold(design, training, training::select);
  }

  /** The same, encoded. */
  public EncodedData training(Encoding encoding, Design design) {
    EncodedData all = encoded(encoding, design);
    return withoutFold(design, all, all::select);
  }

  private <T> T withoutFold(Design design, T all, BiFunction<Long, LongUnaryOperator, T> select) {
    FoldPlan plan = planOf(design);
    if (plan == null) {
      return all;
    }
    int fold = design.number() % plan.count();
    return select.apply(training.rows() - plan.size(fold), plan.otherRows(fold));
  }

  public @Nullable Dataset validation() {
    return validation;
  }

  /** A member's own fold, or null. */
  @Nullable EncodedData fold(Encoding encoding, Design design) {
    FoldPlan plan = planOf(design);
    return plan == null
        ? null
        : encoded(encoding, design)
            .select(
                plan.size(design.number() % plan.count()),
                plan.heldRows(design.number() % plan.count()));
  }

  /** The folds that some settings ask for; null if that is none, or the rows do not allow any. */
  public synchronized @Nullable FoldPlan plan(Settings settings) {
    int folds = settings.getOrOff(Setting.FOLDS);
    if (folds == 0 || training.rows() < FEWEST_ROWS) {
      return null;
    }
    int members = settings.get(Setting.MEMBERS);
    long seed = Randomness.FOLDS.seed(settings.get(Setting.SEED));
    FoldPlan plan =
        plans.computeIfAbsent(
            List.of((long) folds, (long) members, seed),
            key -> new FoldPlan(training, folds, members, POOL, seed, threads));
    return plan.count() == 0 ? null : plan;
  }

  /** A member that is fitted anew to all rows comes after those that hold a fold out. */
  private @Nullable FoldPlan planOf(Design design) {
    return design.number() < design.settings().getOrOff(Setting.MEMBERS)
        ? plan(design.settings())
        : null;
  }

  /** Threads wait only for those that want the same encoding. */
  private EncodedData encoded(Encoding encoding, Design design) {
    Settings settings = design.settings();
    long passes =
        (long) settings.get(Setting.EPOCHS) * Math.max(1, settings.getOrOff(Setting.MEMBERS));
    // Other rows gain about a sixteenth of what it costs to fill a cache with them.
    boolean pays = passes > (encoding.bins() != null || encoding.inputs() <= NARROW ? 1 : 16);
    AtomicReference<EncodedData> shared =
        encoded.computeIfAbsent(encoding, key -> new AtomicReference<>());
    synchronized (shared) {
      if (shared.get() == null) {
        EncodedData rows = new EncodedData(training, encoding);
        shared.set(pays ? rows.cached(threads) : rows);
      }
      return Objects.requireNonNull(shared.get());
    }
  }
}
