package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.polytron.data.Dataset;
import org.polytron.data.InvalidDataException;
import org.polytron.data.Schema;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.NewCategories;
import org.polytron.internal.fit.StartingWeights;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.predict.Predictor;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.text.Text;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;

/** Gives a model the categories and the classes that only its new training data has. */
final class Growth {
  private static final int SAMPLE_ROWS = 512;

  /** Parts new neurons that start as copies of the same old one. */
  private static final float JITTER = 1e-3f;

  private Growth() {}

  static Model of(Model model, Dataset data) {
    Model wider = withCategories(model, data.schema());
    wider.encoder().schema().checkAccepts(data.schema());
    Dataset aligned = data.withLabels(model.labels());
    long[] counts = aligned.classCounts();
    List<String> labels = new ArrayList<>(model.labels());
    List<Dataset> newcomers = new ArrayList<>();
    for (int k = labels.size(); k < counts.length; k++) {
      int own = k;
      if (counts[k] > 0) {
        labels.add(aligned.labels().get(k));
        newcomers.add(
            aligned
                .select(
                    LongStream.range(0, data.rows())
                        .filter(row -> aligned.classOf(row) == own)
                        .toArray())
                .sample(SAMPLE_ROWS, 0));
      }
    }
    if (newcomers.isEmpty()) {
      return wider;
    } else if (LongStream.of(counts).limit(model.labels().size()).sum() == 0) {
      throw new InvalidDataException(
          "no row has one of the model's classes, "
              + Text.quoted(model.labels())
              + "; to add a class, give a sample of the old ones too");
    }
    List<Member> members =
        wider.members().stream().map(member -> withClasses(wider, member, newcomers)).toList();
    return new Model(labels, wider.encoder(), members, wider.rule(), wider.provenance());
  }

  private static Model withCategories(Model model, Schema schema) {
    NewCategories added = NewCategories.of(model.encoder().schema(), schema);
    if (added == null) {
      return model;
    }
    List<NewCategories.Grown> grown =
        model.encoder().encodings().stream().map(added::grow).toList();
    List<Member> members = new ArrayList<>();
    for (Member member : model.members()) {
      List<Matrix> layers = new ArrayList<>(member.layers());
      layers.set(0, grown.get(member.design().encoding()).layer(layers.get(0)));
      members.add(new Member(member.design(), layers));
    }
    Encoder encoder =
        new Encoder(schema, grown.stream().map(NewCategories.Grown::encoding).toList());
    return new Model(model.labels(), encoder, members, model.rule(), model.provenance());
  }

  /**
   * A new class gets as many neurons as the others have on average. They start as the old ones that
   * win its rows.
   */
  private static Member withClasses(Model model, Member member, List<Dataset> newcomers) {
    NeuronLayout old = member.layout();
    int each = old.neurons() / old.classes();
    int[] counts = Arrays.copyOf(old.counts(), old.classes() + newcomers.size());
    Arrays.fill(counts, old.classes(), counts.length, each);
    List<Matrix> layers = new ArrayList<>(member.layers());
    Matrix last = layers.getLast();
    Limits.checkWeights(last.rows(), IntStream.of(counts).asLongStream().sum(), 3);
    Matrix wider =
        StartingWeights.uniform(
            last.rows(), IntStream.of(counts).sum(), JITTER, member.design().seed());
    for (int i = 0; i < last.rows(); i++) {
      last.copyRow(i, wider.array(), wider.offset(i));
    }
    for (int c = 0; c < newcomers.size(); c++) {
      int[] winners = winners(model.keeping(List.of(member)), newcomers.get(c));
      for (int r = 0; r < Math.max(each, winners.length); r++) {
        // Each neuron is the mean of an equal share of the sorted winners.
        int total = Math.max(each, winners.length);
        int n = r * each / total;
        int sharing = Math.ceilDiv((n + 1) * total, each) - Math.ceilDiv(n * total, each);
        addColumn(
            last,
            winners[(int) ((long) r * winners.length / total)],
            1f / sharing,
            wider,
            old.neurons() + c * each + n);
      }
    }
    layers.set(layers.size() - 1, wider);
    Design design = member.design();
    return new Member(
        new Design(
            design.settings(),
            design.encoding(),
            NeuronLayout.of(counts).withContrast(old.contrast()),
            design.number(),
            design.share()),
        layers);
  }

  private static void addColumn(Matrix from, int column, float factor, Matrix to, int toColumn) {
    for (int i = 0; i < from.rows(); i++) {
      to.set(i, toColumn, to.get(i, toColumn) + factor * from.get(i, column));
    }
  }

  /** The neuron that scores highest on each row, sorted. */
  private static int[] winners(Model model, Dataset rows) {
    int[] winners = new int[(int) rows.rows()];
    Predictor.of(model.classifier())
        .scan(
            rows,
            1,
            scorer -> {
              for (int row = 0; row < scorer.size(); row++) {
                winners[(int) scorer.firstRow() + row] = scorer.winner(row);
              }
            });
    Arrays.sort(winners);
    return winners;
  }
}
