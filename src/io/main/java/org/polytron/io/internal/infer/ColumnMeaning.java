package org.polytron.io.internal.infer;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Schema;
import org.polytron.internal.cells.Cells;
import org.polytron.internal.text.Text;
import org.polytron.internal.text.Vocabulary;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.columns.Field;
import org.polytron.io.internal.table.ColumnSummary;
import org.polytron.io.internal.table.Look;

/** What one column of training data holds: a pure function of its field and its summary. */
final class ColumnMeaning {
  enum Kind {
    EMPTY,
    NUMBER,
    CATEGORY,
    TEXT,
    DATE,
    DURATION,
    AMOUNT,
    LIST,
    TAGS,
    ID
  }

  /** Fewer odd cells than this among numbers are slips, to be refused and mended by hand. */
  private static final int SLIPS = 5;

  final Kind kind;
  final ColumnSummary summary;
  private final Field field;

  /** What finding the kind has found out, if that is all there is to know. */
  private Schema.@Nullable Content content;

  private @Nullable String mark;
  private @Nullable DateSigns dates;

  /** The meaning of a column, whose kind an option may have given. */
  ColumnMeaning(Field field, ColumnSummary summary, @Nullable Kind given) {
    this.field = field;
    this.summary = summary;
    this.kind = given != null ? given : decide();
    this.mark = kind == Kind.NUMBER ? summary.ownMark() : mark;
  }

  /** How closely a column like this must be looked at for its meaning to be sure. */
  static Look look(Field field, ColumnSummary summary, @Nullable Kind given) {
    if (given == null && summary.words > 0 && Lists.areEvident(summary)) {
      // To sum up such lists would take longer than to read them.
      return Look.CELLS;
    } else if (given == null ? !holdsPlainNumbers(field, summary) : given != Kind.NUMBER) {
      return Look.SPELLINGS;
    } else if (field.type() == Field.Type.STRING && summary.numerals > 0) {
      return Look.SPELLINGS;
    }
    return summary.words > 0 || summary.mayNumberRows() || isNamedLikeId(field.name())
        ? Look.NUMBERS
        : Look.WORDS;
  }

  /** Whether a name is such as id, row_id or shopId. */
  static boolean isNamedLikeId(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.equals("id")
        || lower.equals("index")
        || lower.endsWith("_id")
        || lower.endsWith(" id")
        || name.endsWith("Id")
        || (name.endsWith("ID") && !name.equals(name.toUpperCase(Locale.ROOT)));
  }

  /**
   * Numbers are names where the file calls them strings, or many recur under a name like shop_id.
   */
  private static boolean holdsPlainNumbers(Field field, ColumnSummary summary) {
    Field.Type type = field.type();
    if (type == Field.Type.TEXT || type == Field.Type.NOMINAL) {
      return false;
    } else if (summary.isText() || (summary.words >= SLIPS && summary.ownMark() == null)) {
      return type == Field.Type.NUMBER;
    } else if (type == Field.Type.STRING
        && summary.numerals > 0
        && summary.numerals == summary.numbers) {
      return !summary.isDiscrete() && !summary.hasTwins();
    }
    return !(isNamedLikeId(field.name())
        && summary.isDiscrete()
        && summary.distinct() > Categories.UNPOOLED
        && !summary.hardlyRepeats());
  }

  private Kind decide() {
    if (summary.filled() == 0 && summary.values.size() == 0 && summary.quotedMarks.isEmpty()) {
      return Kind.EMPTY;
    } else if (field.type() == Field.Type.TEXT || field.type() == Field.Type.NOMINAL) {
      return field.type() == Field.Type.TEXT ? Kind.TEXT : Kind.CATEGORY;
    } else if (holdsPlainNumbers(field, summary)) {
      return Kind.NUMBER;
    }
    Kind read =
        summary.words > 0 && !(isNamedLikeId(field.name()) && summary.hardlyRepeats())
            ? readValues()
            : null;
    if (read != null) {
      return read;
    }
    return summary.filled() >= ColumnSummary.ENOUGH && summary.hardlyRepeats()
        ? Kind.ID
        : Kind.CATEGORY;
  }

  /** The first way to read the values that fits them, from the strictest on; or null. */
  private @Nullable Kind readValues() {
    Quantities.Spans spans = Quantities.spans(summary);
    if (spans != null) {
      content = new Schema.Durations();
      mark = spans.mark();
      return Kind.DURATION;
    }
    dates = DateSigns.of(summary);
    if (dates.areDates()) {
      mark = dates.mark();
      return Kind.DATE;
    } else if ((content = Lists.numbers(summary)) != null) {
      return Kind.LIST;
    } else if ((content = Quantities.amounts(summary)) != null) {
      return Kind.AMOUNT;
    } else if ((content = Lists.tags(summary)) != null) {
      return Kind.TAGS;
    }
    return Wording.isText(summary) ? Kind.TEXT : null;
  }

  /**
   * The feature column. An id that has to serve is taken as text.
   *
   * @param terms the most that a text may have
   * @param notes hears what was decided, in sentences that the name of the column ends
   */
  Schema.Column column(String name, ReadOptions options, int terms, Consumer<String> notes) {
    if (mark != null) {
      notes.accept(Text.quote(mark) + " marks a missing cell in ");
    }
    Schema.Content read = content;
    if (kind == Kind.DATE) {
      read = Objects.requireNonNull(dates).content(options.dayFirst(), notes);
    } else if (kind == Kind.TEXT || kind == Kind.ID) {
      read = Vocabulary.of(summary.values.all().stream().map(Cells::spell).toList(), terms);
    }
    boolean anyCase =
        field.type() != Field.Type.NOMINAL && options.letterCase() != ReadOptions.LetterCase.KEEP;
    if (read != null || kind == Kind.NUMBER || kind == Kind.EMPTY) {
      boolean open = kind == Kind.TEXT || kind == Kind.AMOUNT;
      return new Schema.Column(
          name,
          open ? Categories.common(summary, anyCase) : List.of(),
          mark == null ? List.of() : List.of(mark),
          read);
    }
    return Categories.column(name, summary, options, anyCase, notes);
  }
}
