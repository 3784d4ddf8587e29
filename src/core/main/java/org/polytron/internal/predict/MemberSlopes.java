package org.polytron.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.polytron.internal.encode.Encoding;
import org.polytron.kernel.Inputs;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.SparseRows;

/**
 * Splits one member's log odds among its inputs, by integrated gradients: the mean slope on the
 * straight way from the average row to the given one, times each input's distance. Only the first
 * layer's scores travel that way, so a step costs no more than the later layers do. Threads may
 * share an instance.
 */
final class MemberSlopes {

  private static final int STEPS = 5;

  /** With its class this far behind, the slope of a row's loss is that of its log odds, negated. */
  private static final float FAR_BEHIND = 30;

  private final Member member;
  private final Matrix first;

  /** The later layers, transposed and without their biases. */
  private final List<Matrix> backward = new ArrayList<>();

  /** The first layer's scores for the average row. */
  private final float[] average;

  /** Each column's part of those, if it has one. */
  private final Map<Integer, float[]> averageParts = new TreeMap<>();

  /** The feature of each input. */
  private final int[] features;

  MemberSlopes(Member member, Encoding encoding, IntUnaryOperator columnOf) {
    this.member = member;
    this.first = member.layers().get(0);
    this.features = encoding.features();
    this.average = first.row(first.rows() - 1);
    float[] means = encoding.background().means();
    for (int i = 0; i < means.length; i++) {
      if (means[i] != 0) {
        float[] part =
            averageParts.computeIfAbsent(
                columnOf.applyAsInt(features[i]), column -> new float[average.length]);
        for (int n = 0; n < average.length; n++) {
          part[n] += means[i] * first.get(i, n);
          average[n] += means[i] * first.get(i, n);
        }
      }
    }
    for (Matrix layer : member.layers().subList(1, member.layers().size())) {
      Matrix transposed = Matrix.zeros(layer.columns(), layer.rows() - 1);
      transposed.setTransposed(layer);
      backward.add(transposed);
    }
  }

  /**
   * For each scored row, the mean slope of its class's log odds in the first layer's scores, times
   * the member's share.
   */
  Matrix slopes(Scorer.Part part, int[] classes) {
    int rows = classes.length;
    Forward way = new Forward(member.layers(), rows);
    Matrix slopes = Matrix.zeros(rows, average.length);
    float[] factors = new float[rows];
    Arrays.fill(factors, -part.share() / STEPS);
    for (int step = 0; step < STEPS; step++) {
      for (int row = 0; row < rows; row++) {
        interpolate(part.forward().scores[0], (step + 0.5f) / STEPS, way.scores[0], row);
      }
      way.onward(member.layers(), rows, 0, 0);
      for (int row = 0; row < rows; row++) {
        putBehind(way.result(), row, classes[row]);
      }
      part.softmax().gradient(way.result(), 1, classes, factors, 0, new float[rows], 0, rows);
      for (int l = backward.size() - 1; l >= 0; l--) {
        way.back(member.layers(), l, backward.get(l), rows, 0);
      }
      add(way.scores[0].array(), slopes.array());
    }
    return slopes;
  }

  private static void add(float[] values, float[] sums) {
    for (int at = 0; at < sums.length; at++) {
      sums[at] += values[at];
    }
  }

  private void interpolate(Matrix ends, float share, Matrix out, int row) {
    float[] from = ends.array();
    float[] to = out.array();
    for (int n = 0, at = out.offset(row); n < average.length; n++) {
      to[at + n] = average[n] + share * (from[at + n] - average[n]);
    }
  }

  /** Lowering all of a class's scores alike changes no slope of its log odds. */
  private void putBehind(Matrix scores, int row, int k) {
    float[] z = scores.array();
    int at = scores.offset(row);
    int from = at + member.layout().first(k);
    int to = at + member.layout().first(k + 1);
    float lead =
        highest(z, from, to)
            - Math.max(highest(z, at, from), highest(z, to, at + scores.columns()));
    for (int n = from; n < to; n++) {
      z[n] -= lead + FAR_BEHIND;
    }
  }

  private static float highest(float[] values, int from, int to) {
    float highest = -Float.MAX_VALUE;
    for (int at = from; at < to; at++) {
      highest = values[at] > highest ? values[at] : highest;
    }
    return highest;
  }

  /** Adds this member's part of one row's effects. */
  void addEffects(Inputs x, Matrix slopes, int row, Effects effects) {
    float[] slope = slopes.row(row);
    if (x instanceof SparseRows sparse) {
      for (int p = sparse.start(row), end = sparse.start(row + 1) - 1; p < end; p++) {
        int i = sparse.indices()[p];
        effects.addFeature(
            features[i], sparse.values()[p] * dot(first.array(), first.offset(i), slope));
      }
    } else {
      for (int i = 0; i < features.length; i++) {
        effects.addFeature(
            features[i], ((Matrix) x).get(row, i) * dot(first.array(), first.offset(i), slope));
      }
    }
    averageParts.forEach((column, part) -> effects.addColumn(column, -dot(part, 0, slope)));
  }

  /** Four sums, so that each addition need not wait for the last. */
  private static float dot(float[] values, int at, float[] slope) {
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
    int n = 0;
    for (; n + 3 < slope.length; n += 4) {
      a += values[at + n] * slope[n];
      b += values[at + n + 1] * slope[n + 1];
      c += values[at + n + 2] * slope[n + 2];
      d += values[at + n + 3] * slope[n + 3];
    }
    for (; n < slope.length; n++) {
      a += values[at + n] * slope[n];
    }
    return (a + b) + (c + d);
  }
}
