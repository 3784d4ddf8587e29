package org.polytron.cli.report;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.polytron.data.DatasetBuilder;
import org.polytron.data.Schema;
import org.polytron.internal.cells.DateFeatures;
import org.polytron.internal.math.Maths;
import org.polytron.internal.math.Permutation;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Predictor;
import org.polytron.internal.rows.Block;
import org.polytron.internal.rows.Origins;
import org.polytron.internal.rows.StoredRows;
import org.polytron.internal.text.CellRow;
import org.polytron.internal.text.Decimals;
import org.polytron.kernel.SparseRows;
import org.polytron.model.Classifier;

/**
 * What a model has learnt of a column: the mean probabilities of some rows that are all given the
 * same cell.
 */
final class Dependence {
  private static final int SAMPLE_ROWS = 100;
  private static final int POINTS = 24;
  private static final int CATEGORIES = 10;

  private final Classifier model;
  private final Importance importance;
  private final List<NavigableMap<Integer, Double>> rows = new ArrayList<>();

  Dependence(Classifier model, Importance importance) {
    this.model = model;
    this.importance = importance;
    StoredRows sample = StoredRows.of(importance.sample);
    SparseRows buffer = new SparseRows(sample.features());
    Block.Scratch scratch = new Block.Scratch();
    Origins origins = sample.storage.origins;
    // The first rows of a file that is all its own sample may be sorted.
    LongUnaryOperator order = new Permutation(sample.rows(), 0);
    for (int i = 0; i < Math.min(sample.rows(), 5 * SAMPLE_ROWS); i++) {
      NavigableMap<Integer, Double> row = new TreeMap<>();
      for (int p = sample.readSparse(order.applyAsLong(i), buffer, scratch) - 1; p >= 0; p--) {
        row.put(buffer.indices()[p], (double) buffer.values()[p]);
      }
      IntStream.of(origins.columns())
          .forEach(feature -> row.merge(feature, origins.of(feature), Double::sum));
      rows.add(row);
    }
  }

  /** The figures of a column of numbers, categories or dates. Any other has none. */
  List<Html> of(int place) {
    Schema.Column column = importance.groups.column(place);
    int first = importance.groups.firstFeature(place);
    if (column.isNumber() || (column.content() != null && column.features() == 1)) {
      return curve(
          column.name(),
          first,
          value -> Maths.round(value, 3).stripTrailingZeros().toPlainString(),
          value -> Map.of(first, value),
          first + 1);
    } else if (column.content() == null) {
      Map<Integer, Long> counts = new TreeMap<>();
      rows.forEach(row ->
          row.subMap(first, first + column.features())
              .keySet()
              .forEach(feature -> counts.merge(feature, 1L, Long::sum)));
      List<Integer> commonest =
          counts.keySet().stream()
              .sorted(Comparator.comparing(counts::get).reversed())
              .limit(CATEGORIES)
              .toList();
      return table(
          column.name(),
          commonest,
          feature -> column.categories().get(feature - first),
          first,
          first + column.features());
    }
    return column.content() instanceof Schema.Dates dates
        ? ofDates(column.name(), dates, first)
        : List.of();
  }

  private List<Html> ofDates(String name, Schema.Dates dates, int first) {
    List<Html> figures = new ArrayList<>();
    if (dates.days()) {
      int monday = first + DateFeatures.MONDAY;
      figures.addAll(
          curve(
              name + ": trend",
              first,
              day -> LocalDate.ofEpochDay((long) day).toString().substring(0, 7),
              day -> Map.of(first, day),
              first + 1));
      figures.addAll(cycle(name + ": day of the year", first + 1, 365));
      figures.addAll(
          table(
              name + ": weekday",
              IntStream.range(monday, monday + 7).boxed().toList(),
              feature -> dates.parts().get(feature - first),
              monday,
              monday + 7));
    }
    if (dates.times()) {
      figures.addAll(cycle(name + ": hour", first + dates.features() - DateFeatures.CYCLE, 24));
    }
    return figures;
  }

  private List<Html> cycle(String title, int first, int period) {
    return curve(
        title,
        first,
        value -> Long.toString(Math.round(value)),
        value -> {
          CellRow cells = new CellRow(new Decimals('.'));
          DateFeatures.addCycle(first, value, period, cells);
          return IntStream.range(0, cells.count)
              .boxed()
              .collect(Collectors.toMap(p -> cells.indices[p], p -> cells.values[p]));
        },
        first + DateFeatures.CYCLE);
  }

  /** Over the first of some features, between its 2nd and its 98th percentile. */
  private List<Html> curve(
      String title,
      int first,
      DoubleFunction<String> label,
      DoubleFunction<Map<Integer, Double>> cell,
      int end) {
    double[] seen =
        rows.stream()
            .mapToDouble(row -> row.getOrDefault(first, 0.0))
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    int trimmed =
        seen.length > 0 && seen[seen.length / 50] < seen[seen.length - 1 - seen.length / 50]
            ? seen.length / 50
            : 0;
    double[] xs =
        IntStream.rangeClosed(0, seen.length == 0 ? -1 : POINTS)
            .mapToDouble(i -> seen[trimmed + i * (seen.length - 1 - 2 * trimmed) / POINTS])
            .distinct()
            .toArray();
    if (xs.length < 2) {
      return List.of();
    }
    List<double[]> means =
        DoubleStream.of(xs).mapToObj(x -> probabilities(first, end, cell.apply(x))).toList();
    List<Integer> classes = mostMoved(means, Plot.COLOURS);
    double highest =
        means.stream()
            .flatMapToDouble(mean -> classes.stream().mapToDouble(k -> mean[k]))
            .max()
            .orElse(1);
    Plot plot =
        new Plot(
            new Plot.Axis("", xs[0], xs[xs.length - 1], label),
            Plot.Axis.ofShares("Mean probability", highest));
    classes.forEach(k ->
        plot.line(
            model.labels().get(k), xs, means.stream().mapToDouble(mean -> mean[k]).toArray()));
    return List.of(plot.figure(title));
  }

  /** For each of some flags, as the only one of a range that is set. */
  private List<Html> table(
      String title, List<Integer> flags, IntFunction<String> name, int first, int end) {
    List<double[]> means =
        flags.stream().map(flag -> probabilities(first, end, Map.of(flag, 1.0))).toList();
    List<Integer> classes = mostMoved(means, 3);
    double highest =
        means.stream()
            .flatMapToDouble(mean -> classes.stream().mapToDouble(k -> mean[k]))
            .max()
            .orElse(1);
    List<Html> lines =
        IntStream.range(0, flags.size())
            .mapToObj(i ->
                Html.row(
                    Stream.concat(
                            Stream.of(name.apply(flags.get(i))),
                            classes.stream()
                                .map(k ->
                                    Html.bar(
                                        means.get(i)[k] / highest, Html.percent(means.get(i)[k]))))
                        .toArray()))
            .toList();
    List<String> header =
        Stream.concat(Stream.of(""), classes.stream().map(model.labels()::get)).toList();
    return List.of(
        Html.tag(
            "figure class=plot",
            Html.tag("figcaption", Html.tag("b", title)),
            Html.table(header, lines)));
  }

  /** The positive class, or else those whose probabilities vary most. */
  private List<Integer> mostMoved(List<double[]> means, int most) {
    int positive = Model.of(model).positive(null);
    ToDoubleFunction<Integer> range =
        k -> {
          DoubleSummaryStatistics all =
              means.stream().mapToDouble(mean -> mean[k]).summaryStatistics();
          return all.getMin() - all.getMax();
        };
    return positive >= 0
        ? List.of(positive)
        : IntStream.range(0, model.labels().size())
            .boxed()
            .sorted(Comparator.comparingDouble(range))
            .limit(most)
            .toList();
  }

  private double[] probabilities(int first, int end, Map<Integer, Double> cell) {
    DatasetBuilder changed = new DatasetBuilder().allowMissing();
    int count = Math.min(rows.size(), SAMPLE_ROWS);
    for (NavigableMap<Integer, Double> original : rows.subList(0, count)) {
      NavigableMap<Integer, Double> row = new TreeMap<>(original);
      row.subMap(first, end).clear();
      row.putAll(cell);
      changed.add(
          row.keySet().stream().mapToInt(j -> j).toArray(),
          row.values().stream().mapToDouble(value -> value).toArray(),
          row.size(),
          null,
          1);
    }
    double[] mean = new double[model.labels().size()];
    float[] scores = new float[mean.length];
    Predictor.of(model)
        .scan(
            changed.build(importance.sample.schema()),
            1,
            batch -> {
              for (int row = 0; row < batch.size(); row++) {
                batch.classScores(row, scores);
                Arrays.setAll(mean, k -> mean[k] + (double) scores[k] / count);
              }
            });
    return mean;
  }
}
