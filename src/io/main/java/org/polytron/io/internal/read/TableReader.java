package org.polytron.io.internal.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.data.Schema;
import org.polytron.internal.cells.CellDecoder;
import org.polytron.internal.cells.Notation;
import org.polytron.io.MalformedFileException;
import org.polytron.io.ReadOptions;
import org.polytron.io.internal.columns.Field;
import org.polytron.io.internal.infer.Categories;
import org.polytron.io.internal.infer.Inquiry;
import org.polytron.io.internal.infer.LabelChoice;
import org.polytron.io.internal.infer.ModelMatch;
import org.polytron.io.internal.infer.Plan;
import org.polytron.io.internal.infer.SchemaInference;
import org.polytron.io.internal.source.FormatReader;
import org.polytron.io.internal.source.RowCollector;
import org.polytron.io.internal.table.Commonest;
import org.polytron.io.internal.table.DecimalSigns;
import org.polytron.io.internal.table.Look;
import org.polytron.io.internal.table.Pass;
import org.polytron.io.internal.table.Survey;
import org.polytron.io.internal.table.TableSource;

/**
 * Makes a data set of a table. With a schema, that is one pass by the model's decisions. For
 * training, the first rows show how closely to look at each column, a pass sums the columns up, and
 * the plan follows from their summaries.
 */
public final class TableReader extends FormatReader {
  private TableSource source;

  /** What has made the rows, once anything has. */
  private @Nullable Featurizer made;

  /** The given schema, with any categories that this table adds to it. */
  private @Nullable Schema schema;

  public TableReader(TableSource source, ReadOptions options) {
    super(source.heading().source(), options);
    this.source = source;
    this.schema = options.schema();
  }

  private List<String> marks() {
    return Objects.requireNonNullElse(options.missing(), Schema.Layout.USUAL.missing());
  }

  @Override
  public Dataset read() throws IOException {
    return options.schema() == null ? readForTraining() : super.read();
  }

  private Dataset readForTraining() throws IOException {
    Survey survey = source.glance(marks());
    RowCollector rows = new RowCollector(options);
    SurveyPass last = null;
    while (true) {
      Inquiry inquiry = new Inquiry(survey);
      Plan next = infer(inquiry);
      Notation notation =
          notation(next == null ? options.decimal() : next.table().layout().decimal());
      if (next != null && last != null && inquiry.isFinal()) {

        made = last.madeBy(next);
        if (made == null) {
          rows = new RowCollector(options);
          made = new Featurizer(next, notation, source.heading(), options, rows);
          if (!last.replay(made)) {
            run(made, null);
          }
        }
        return finish(rows);
      }
      rows = new RowCollector(options);
      Featurizer trial =
          next != null && isSettled(next, survey)
              ? new Featurizer(next, notation, source.heading(), options, rows)
              : null;
      last = new SurveyPass(source, notation, options.threads(), trial, true);
      survey = last.run(survey, inquiry.needs(), true);
      TableSource revised = source.revised(survey);
      survey = revised.equals(source) ? survey : revised.glance(marks());
      source = revised;
    }
  }

  /** Null if the survey leads to a refusal that a closer one may lift. */
  private @Nullable Plan infer(Inquiry inquiry) {
    try {
      return new SchemaInference(inquiry, options).plan();
    } catch (MalformedFileException refusal) {
      if (inquiry.isFinal()) {
        throw refusal;
      }
      return null;
    }
  }

  /** Whether more rows are unlikely to change a plan: it has only numbers and values that recur. */
  private static boolean isSettled(Plan plan, Survey survey) {
    for (int c = 0; c < plan.features().size() && !survey.isWhole(); c++) {
      Schema.Column column = plan.table().columns().get(c);
      Commonest values = survey.first(plan.features().get(c)).values;
      if (column.content() != null && !(column.content() instanceof Schema.Numbers)) {
        return false;
      }
      for (Object value : column.categories().isEmpty() ? Set.of() : values.all()) {
        if (values.count(value) == 1) {
          return false;
        }
      }
    }
    return true;
  }

  private Notation notation(@Nullable Character mark) {
    return Notation.of(mark, source.heading().delimiter());
  }

  /** The pass over a table for a model. */
  @Override
  protected void pass(RowCollector rows, @Nullable Runnable pause) throws IOException {
    Survey glance = source.glance(marks());
    Plan matched;
    if (options.schema() instanceof Schema.Table model) {
      matched = new ModelMatch(model, options).plan(source.heading());
      matched = options.newCategories() ? grown(matched, model) : matched;
    } else {
      source = source.revised(glance);
      glance = source.glance(marks());
      matched = new SchemaInference(new Inquiry(glance), options).plan();
    }
    made =
        new Featurizer(
            matched, notation(laterMark(matched, glance)), source.heading(), options, rows);
    run(made, pause);
  }

  private void run(Featurizer featurizer, @Nullable Runnable pause) throws IOException {
    source.read(
        Pass.of(
            featurizer.predicts() ? Pass.Rows.ALL : Pass.Rows.FILLED,
            source.heading().names(),
            featurizer.looks(),
            featurizer.notation,
            options.threads(),
            () -> featurizer.new Sink(),
            pause));
  }

  /** Sums up some columns of a table for a model. */
  private Survey survey(Survey glance, List<Integer> columns, Look look, @Nullable Character mark)
      throws IOException {
    Look[] looks = new Look[source.heading().width()];
    Arrays.fill(looks, Look.NONE);
    columns.forEach(column -> looks[column] = look);
    return new SurveyPass(source, notation(mark), options.threads(), null, false)
        .run(glance, looks, false);
  }

  /** A later file has the model's decimal mark, unless its cells show another and never that. */
  private @Nullable Character laterMark(Plan matched, Survey glance) throws IOException {
    Character mark = matched.table().layout().decimal();
    if (options.decimal() != null) {
      return options.decimal();
    }
    DecimalSigns signs = glance.signs(matched.numeric());
    // Where two marks are an error anyway, or one is the model's, the first rows are enough.
    boolean enough =
        mark == null || signs.shows(mark) || (signs.shown() != null && options.skipped() == null);
    if (!enough && source.mayShowMarkLater()) {
      signs = survey(glance, matched.numeric(), Look.WORDS, mark).signs(matched.numeric());
    }
    return signs.shown() == null || (mark != null && signs.shows(mark)) ? mark : signs.shown();
  }

  /** The plan under a model's table with the categories that it lacks. */
  private Plan grown(Plan matched, Schema.Table model) throws IOException {
    List<Schema.Column> columns = new ArrayList<>(model.columns());
    List<Integer> open =
        IntStream.range(0, columns.size())
            .filter(c -> !columns.get(c).isNumber() && columns.get(c).content() == null)
            .boxed()
            .toList();
    if (open.isEmpty()) {
      return matched;
    }
    Survey whole =
        survey(
            source.glance(matched.table().layout().missing()),
            open.stream().map(matched.features()::get).toList(),
            Look.SPELLINGS,
            null);
    CellDecoder[] decoders = CellDecoder.of(matched.table());
    open.forEach(
        c -> columns.set(c, Categories.grown(decoders[c], whole.best(matched.features().get(c)))));
    Schema.Table larger = new Schema.Table(columns, model.label(), model.header(), model.layout());
    schema = larger;
    Plan wider = matched.with(new ModelMatch(larger, options).table());
    new ReadingNotes(wider, source.heading(), this::note).added(model);
    return wider;
  }

  @Override
  protected @Nullable Schema givenSchema() {
    return schema;
  }

  @Override
  protected Schema schema(int features) {
    return plan().table();
  }

  private Plan plan() {
    return Objects.requireNonNull(made).plan;
  }

  @Override
  protected boolean declaresLabels() {
    return source.heading().type(plan().label()) == Field.Type.NOMINAL;
  }

  @Override
  protected MalformedFileException labelFault(String reason) {
    return fault(
        source.heading().names().describe(plan().label())
            + ": "
            + reason
            + (plan().guessed() ? LabelChoice.ASK : ""));
  }

  @Override
  protected void conclude() {
    new ReadingNotes(plan(), source.heading(), this::note)
        .conclude(source.notes(), Objects.requireNonNull(made), options.schema() == null);
  }
}
