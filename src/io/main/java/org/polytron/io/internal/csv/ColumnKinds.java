package org.polytron.io.internal.csv;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.NumberList;
import org.polytron.internal.cells.Text;
import org.polytron.internal.cells.Tokens;
import org.polytron.internal.cells.Vocabulary;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.records.Records;
import org.polytron.io.internal.source.Input;

/**
 * Decides what each column of training data holds: by an option, by the file's types, or by its
 * cells.
 */
final class ColumnKinds {
  enum Kind {
    NUMBER,
    CATEGORY,
    TEXT,
    DATE,
    LIST,
    ID
  }

  /** With so many words, a cell is a sentence even if it recurs. */
  private static final int SENTENCE = 5;

  /** Shorter lists that recur are names, such as the interval [0, 10]. */
  private static final int LONG_LIST = 8;

  private static final int MOST_TERMS = 1 << 18;
  private static final int FEWEST_TERMS = 1 << 14;

  /** Terms times classes, which bounds the size of a model. */
  private static final int MOST_TERM_WEIGHTS = 1 << 23;

  private final Input input;
  private final ReadOptions options;
  private final Survey survey;
  private final Map<Integer, Kind> kinds;
  private final List<String> notes;
  private final Map<Integer, DateSigns> dates = new HashMap<>();

  /** Starts from the kinds that options give. */
  ColumnKinds(
      Input input,
      ReadOptions options,
      Survey survey,
      Map<Integer, Kind> given,
      List<String> notes) {
    this.input = input;
    this.options = options;
    this.survey = survey;
    this.kinds = new HashMap<>(given);
    this.notes = notes;
  }

  Kind of(int column) {
    if (!kinds.containsKey(column)) {
      kinds.put(column, decide(column));
    }
    return Objects.requireNonNull(kinds.get(column));
  }

  Records.Type declared(int column) {
    return input.records == null || column >= input.records.fields().size()
        ? Records.Type.EVIDENT
        : input.records.fields().get(column).type();
  }

  private Kind decide(int column) {
    Records.Type type = declared(column);
    if (type == Records.Type.TEXT || type == Records.Type.NOMINAL) {
      return type == Records.Type.TEXT ? Kind.TEXT : Kind.CATEGORY;
    } else if (listLength(survey.sample(column)) > 0) {
      // A survey of lists would take longer than reading them does.
      return Kind.LIST;
    } else if (!holdsNames(column, type)) {
      return Kind.NUMBER;
    }
    Tally tally = survey.spellings(column);
    if (listLength(tally) > 0) {
      return Kind.LIST;
    } else if (dates(column).areDates()) {
      return Kind.DATE;
    }
    double words = 0;
    for (String cell : tally.spellings().texts()) {
      words += Math.min(2 * SENTENCE, Tokens.proseWords(cell));
    }
    words /= Math.max(1, tally.spellings().texts().size());
    if (words >= SENTENCE
        ? tally.distinct() > Math.min(Tally.FEW, tally.filled() / 2)
        : words >= 2 && tally.isMostlyUnique()) {
      return Kind.TEXT;
    }
    return tally.filled() >= Tally.ENOUGH && tally.hardlyRepeats() ? Kind.ID : Kind.CATEGORY;
  }

  private DateSigns dates(int column) {
    return dates.computeIfAbsent(column, j -> DateSigns.of(survey.spellings(j)));
  }

  /**
   * Whole numbers are names too where the file calls them strings, or many stand under a name such
   * as shop_id.
   */
  private boolean holdsNames(int column, Records.Type type) {
    if (survey.kind(column).isText()) {
      return type != Records.Type.NUMBER;
    } else if (type != Records.Type.STRING && !survey.head.isNamedLikeId(column)) {
      return false;
    }
    Tally tally = survey.numbers(column);
    return tally.isDiscrete()
        && (type == Records.Type.STRING
            || (tally.distinct() > Categories.UNPOOLED && !tally.hardlyRepeats()));
  }

  /** The usual length of a column's lists of numbers, or 0 if it holds something else. */
  static int listLength(Tally tally) {
    Map<Integer, Integer> lengths = new TreeMap<>();
    boolean fractions = false;
    for (String cell : tally.spellings().texts()) {
      int length = NumberList.lengthOf(cell);
      if (length == 0 && !cell.equals("[]")) {
        return 0;
      }
      lengths.merge(length, 1, Integer::sum);
      fractions |= cell.indexOf('.') >= 0;
    }
    lengths.remove(0);
    int usual =
        lengths.isEmpty()
            ? 0
            : Collections.max(lengths.entrySet(), Map.Entry.comparingByValue()).getKey();
    boolean various = usual > LONG_LIST || 2 * tally.distinct() > tally.filled();
    // Whole numbers in lists of any length are tags.
    return various && (fractions || lengths.size() == 1) ? usual : 0;
  }

  /** A feature column, for a model of so many classes. An id that has to serve is taken as text. */
  Schema.Column column(int column, long classes) {
    String name = survey.head.names.list.get(column);
    Kind kind = of(column);
    if (kind == Kind.NUMBER) {
      return marked(column, survey.kind(column).ownMark(), null);
    } else if (kind == Kind.LIST) {
      int length = listLength(survey.sample(column));
      return marked(
          column,
          null,
          new Schema.Numbers(length > 0 ? length : listLength(survey.spellings(column))));
    }
    Tally tally = survey.spellings(column);
    if (kind == Kind.DATE) {
      DateSigns signs = dates(column);
      if (signs.doubtful() != null && options.dayFirst() == null) {
        throw input.fault(
            0,
            survey.head.names.describe(column)
                + " has dates such as "
                + Text.quote(signs.doubtful())
                + ", and none shows whether the day or the month comes first; say which with --date-order dmy or mdy");
      }
      return marked(column, signs.mark(), signs.content(options.dayFirst()));
    }
    Schema.Words words =
        kind == Kind.CATEGORY
            ? null
            : Vocabulary.of(
                tally.spellings().texts(),
                Math.clamp(MOST_TERM_WEIGHTS / Math.max(1, classes), FEWEST_TERMS, MOST_TERMS));
    if (words != null) {
      return marked(column, null, words);
    }
    Categories categories = new Categories(tally, options);
    if (categories.mergesSpellings()) {
      notes.add(
          "took spellings of one value, as in another letter case, for one category in "
              + survey.head.names.describe(column));
    }
    return categories.column(name);
  }

  private Schema.Column marked(
      int column, @Nullable String mark, Schema.@Nullable Content content) {
    if (mark != null) {
      notes.add(
          Text.quote(mark) + " marks a missing cell in " + survey.head.names.describe(column));
    }
    return new Schema.Column(
        survey.head.names.list.get(column),
        List.of(),
        mark == null ? List.of() : List.of(mark),
        content);
  }

  /**
   * Refuses numbers with a unit, whose order would be lost in categories, and all of them in an id.
   */
  void checkNoAmounts(int column) {
    if ((of(column) != Kind.CATEGORY && of(column) != Kind.ID)
        || declared(column) == Records.Type.NOMINAL) {
      return;
    }
    Set<String> cells = survey.spellings(column).spellings().texts();
    if (cells.size() <= Tally.FEW) {
      return;
    }
    Matcher amount = Pattern.compile("[-+]?\\d[\\d.,]* ?([^\\d.,]{0,12})").matcher("");
    Set<String> units = new HashSet<>();
    int amounts = 0;
    for (String cell : cells) {
      if (amount.reset(cell).matches()) {
        amounts++;
        units.add(amount.group(1));
      }
    }
    units.remove("");
    if (10L * amounts >= 9L * cells.size() && !units.isEmpty() && units.size() <= 3) {
      throw input.fault(
          0,
          survey.head.names.describe(column)
              + " has "
              + cells.size()
              + " different values, such as "
              + Text.quote(Collections.max(cells))
              + ", like amounts with a unit; write it as plain numbers, drop it with --ignore,"
              + " or, if these are codes, name it with --categorical");
    }
  }
}
