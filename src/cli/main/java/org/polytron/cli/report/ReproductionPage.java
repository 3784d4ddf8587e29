package org.polytron.cli.report;

import static org.polytron.cli.report.Html.tag;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.cli.experiment.Benchmark;
import org.polytron.cli.experiment.Cell;
import org.polytron.cli.experiment.Contender;
import org.polytron.cli.experiment.Toys;
import org.polytron.data.Schema;

/**
 * The page of {@code reproduce}: our figures beside the published ones.
 *
 * @param table the rows of Table 1 that there was data for
 * @param digits the neurons of CCE on a set of images, for Figure 2
 */
public record ReproductionPage(
    Toys toys, Map<Benchmark, Map<Contender, Cell>> table, @Nullable NeuronProfiles digits) {
  public static final String FILE = "report.html";

  /** A cell this many points from the paper's is marked. */
  private static final double FAR = 3;

  private static final int ZOOM = 3;

  /** Writes the page into a folder, and beside it a copy of Figure 2. */
  public void write(Path folder) throws IOException {
    Html.of(
            tag(
                "p",
                "Conaway and Kurtz (2017), ",
                tag(
                    "i",
                    "Solving Nonlinearly Separable Classifications in a Single-Layer Neural Network"),
                ", proposed the divergent autoassociator (AAMSE). Ghiasi-Shirazi (2018), ",
                tag("i", "Competitive Cross-Entropy Loss"),
                ", proposed CCE and compared the two. Every figure that is not marked as published was computed by Polytron."),
            tag("h2", "Toy problems"),
            tag(
                "p",
                "Each entry is 100 runs: how many end with no error, and the mean error. CCE starts within 0.25 of zero and takes 20 epochs of"
                    + " per-row updates at the rate 10, with 2, 3 and 4 neurons a class. AAMSE starts at zero and takes 10 batch updates at the rate 0.1."),
            ToySections.results(toys),
            tag("h2", "Figure 1: learning curves"),
            ToySections.curves(toys),
            tag("p", "The mean error after each epoch, with one standard deviation over the runs."),
            table.isEmpty()
                ? tag(
                    "p",
                    "Table 1 and Figure 2 need the paper's data sets: run reproduce with --data.")
                : table1(),
            figure2(folder),
            tag("h2", "Decision regions on XOR"),
            tag(
                "p",
                "Both inputs run from -2 to 2, and the diamonds are the training rows. Class 1 is blue."),
            ToySections.regions(toys),
            tag("h2", "AAMSE's weights"),
            tag(
                "p",
                "The paper reports that each input has a positive weight to its own output. On XOR, the weights across are positive for class 1 and"
                    + " negative for class 2. On M&S'81, they are negative between the two opposed inputs (1 and 3 in class 1, 2 and 3 in class 2). It also reports a"
                    + " negative bias for the remaining input, which holds for class 1 only: in class 2 that input is mostly +1. On parity the two classes learn the same."),
            ToySections.weights(toys),
            tag("h2", "AAMSE's variants"),
            tag(
                "p",
                "The paper says that these choices do not change the outcome. A random start is within 0.01 of zero. The first row is the one that it reports."),
            ToySections.variants(toys))
        .writePage("Both papers, reproduced", folder.resolve(FILE));
  }

  private Html figure2(Path folder) throws IOException {
    if (digits == null || !(digits.model().schema() instanceof Schema.Image shape)) {
      return Html.of();
    }
    BufferedImage montage = new MeanImages(digits, shape).montage(ZOOM);
    Pictures.write(montage, folder.resolve("figure-2.png"));
    return Html.of(
        tag("h2", "Figure 2: what each neuron wins"),
        Html.figure(
            Html.image(montage, montage.getWidth(), "The mean image of each neuron"),
            "A column a class and a row a neuron. Each cell is the mean of the training images that the neuron wins, and white if it wins none, as "
                + digits.dead()
                + " of the "
                + digits.layout().neurons()
                + " do."));
  }

  private Html table1() {
    List<Object> header = new ArrayList<>(List.of("Data"));
    Arrays.stream(Contender.values()).forEach(contender -> header.add(contender.title()));
    List<Html> rows = new ArrayList<>();
    table.forEach((benchmark, cells) -> {
      List<Object> row =
          new ArrayList<>(
              List.of(
                  Html.of(
                      benchmark.title(),
                      tag("small", benchmark.comparable() ? "" : "not comparable"))));
      cells.forEach((contender, cell) -> row.add(entry(benchmark, contender, cell)));
      rows.add(Html.row(row.toArray()));
    });
    return Html.of(
        tag("h2", "Table 1: test accuracy, %"),
        Html.table(header, rows),
        tag(
            "p",
            "Ours is the mean and standard deviation over the seeds; the SVM needs no seed. A ",
            tag("mark", "marked"),
            " cell is more than three points from the paper's: docs/papers.md has what we know of why."),
        tag(
            "p",
            "Each feature is mapped to [-1, 1], or to [0, 1] in sparse data such as MNIST. Training takes 200 epochs of per-row updates, with 6 neurons or"
                + " prototypes a class. Five-fold cross-validation chooses a cell's setting once for all seeds; where a number of rows is given, on a seeded"
                + " sample of that size. The SVM is LIBLINEAR's primal solver, with a bias. Its C is searched from coarse to fine, in at most 12 of the paper's 29 values."));
  }

  private static Html entry(Benchmark benchmark, Contender contender, Cell cell) {
    double published = benchmark.published(contender);
    boolean far = benchmark.comparable() && Math.abs(100 * cell.mean() - published) > FAR;
    int runs = cell.accuracies().size();
    return Html.of(
        tag("b", far ? tag("mark", cell.summary()) : cell.summary()),
        tag(
            "small",
            Html.format(benchmark.comparable() ? "published %.2f" : "whole set %.2f", published)),
        tag("small", cell.setting()),
        tag("small", cell.searchRows() > 0 ? "chosen on " + cell.searchRows() + " rows" : ""),
        tag("small", runs > 1 ? runs + " seeds" : ""));
  }
}
