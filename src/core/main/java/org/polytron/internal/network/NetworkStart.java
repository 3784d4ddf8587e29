package org.polytron.internal.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.fit.NamedArrays;
import org.polytron.internal.fit.Randomness;
import org.polytron.internal.fit.StartingWeights;
import org.polytron.internal.net.Design;
import org.polytron.internal.net.Member;
import org.polytron.internal.rows.Limits;
import org.polytron.internal.setting.Setting;
import org.polytron.kernel.Matrix;

/** Makes the arrays that a {@link NetworkLearner} starts from, for rows like the source's. */
public final class NetworkStart {
  /** In DIVA, the bias of a class that has no rows: it is never predicted. */
  private static final float UNTRAINED = 1e12f;

  private final NamedArrays measured;
  private final Encoding encoding;
  private final RampBasis basis;

  public NetworkStart(EncodedData source) {
    this.encoding = source.encoding();
    this.measured = RampBasis.measure(source);
    this.basis =
        RampBasis.of(
            encoding,
            measured.vector(RampBasis.MEANS, encoding.inputs() - 1),
            measured.number(RampBasis.LENGTH));
  }

  /** The outputs of each layer. */
  static int[] widths(Design design) {
    return IntStream.concat(
            design.settings().get(Setting.HIDDEN).stream().mapToInt(width -> width),
            IntStream.of(design.layout().neurons()))
        .toArray();
  }

  /** Hidden layers start so as to keep their inputs' size, and the last within the init scale. */
  public NamedArrays fresh(Design design) {
    int[] widths = widths(design);
    List<Matrix> layers = new ArrayList<>();
    for (int l = 0; l < widths.length; l++) {
      int rows = l == 0 ? basis.rows() : widths[l - 1] + 1;
      Limits.checkWeights(rows, widths[l], 8);
      double range =
          l == widths.length - 1
              ? design.settings().get(Setting.INIT_SCALE)
              : Math.sqrt(l == 0 ? 3 : 6.0 / widths[l - 1]);
      Matrix layer =
          StartingWeights.uniform(
              rows, widths[l], (float) range, Randomness.START.seed(design.seed(), l));
      int bias = l == 0 ? basis.ramps().size() : rows - 1;
      layer.clear(bias, bias + 1);
      layers.add(layer);
    }
    return arrays(layers);
  }

  /** The same for DIVA, given which classes have rows. */
  public NamedArrays fresh(Design design, IntPredicate hasRows) {
    NamedArrays arrays = fresh(design);
    int[] widths = widths(design);
    int last = widths.length - 1;
    Matrix outputs =
        arrays.matrix(NamedArrays.WEIGHTS + "." + last, widths[last - 1] + 1, widths[last]);
    for (int n = 0; n < outputs.columns(); n++) {
      outputs.set(widths[last - 1], n, hasRows.test(design.layout().classOf(n)) ? 0 : UNTRAINED);
    }
    return arrays;
  }

  /** A start at a member's weights. */
  public NamedArrays at(Member member) {
    List<Matrix> layers = new ArrayList<>(member.layers());
    layers.set(0, basis.parametersOf(layers.get(0), encoding.bins()));
    return arrays(layers);
  }

  private NamedArrays arrays(List<Matrix> layers) {
    float[] ones = new float[basis.rows()];
    Arrays.fill(ones, 1);
    NamedArrays arrays =
        new NamedArrays()
            .putAll(measured)
            .put(NamedArrays.WEIGHTS + FirstLayer.GAINS, Matrix.of(ones));
    for (int l = 0; l < layers.size(); l++) {
      arrays.put(NamedArrays.WEIGHTS + "." + l, layers.get(l));
    }
    return arrays;
  }
}
