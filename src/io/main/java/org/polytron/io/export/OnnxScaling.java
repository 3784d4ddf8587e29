package org.polytron.io.export;

import org.polytron.internal.encode.Scaling;

/** The steps of a {@link Scaling} as ONNX operators. */
final class OnnxScaling {
  /**
   * Training rounds a centre to float, unless the column's offset is about this many times its
   * spread. The graph does the same.
   */
  private static final double LARGE_OFFSET = 1 << 14;

  private OnnxScaling() {}

  /** Adds the steps to the graph, and returns the scaled rows. */
  static String apply(OnnxGraph graph, Scaling scaling, String raw) {
    String rows = graph.apply("Mul", centre(graph, scaling, raw), graph.floats(scaling.scales()));
    if (scaling.gains().length > 0) {
      rows = compress(graph, graph.floats(scaling.gains()), rows);
    }
    if (scaling.unitRows()) {
      String length = graph.unsqueeze(graph.reduce("ReduceL2", rows, 1));
      String empty = graph.apply("Equal", length, graph.scalar(0));
      rows = graph.apply("Div", rows, graph.apply("Where", empty, graph.scalar(1), length));
    }
    return rows;
  }

  /** Takes off a large centre in two floats, since not every runtime has doubles. */
  private static String centre(OnnxGraph graph, Scaling scaling, String raw) {
    double[] centres = scaling.centres();
    double[] fills = scaling.fills();
    float[] scales = scaling.scales();
    float[] rounded = new float[centres.length];
    float[] remainders = new float[centres.length];
    float[] centredFills = new float[fills.length];
    for (int j = 0; j < centres.length; j++) {
      rounded[j] = (float) centres[j];
      if (Math.abs(centres[j] * scales[j]) > LARGE_OFFSET) {
        remainders[j] = (float) (centres[j] - rounded[j]);
      }
      if (fills.length > 0) {
        centredFills[j] = (float) (fills[j] - centres[j]);
      }
    }
    String rows = subtract(graph, subtract(graph, raw, rounded), remainders);
    return fills.length == 0
        ? rows
        : graph.apply("Where", graph.apply("IsNaN", raw), graph.floats(centredFills), rows);
  }

  private static String subtract(OnnxGraph graph, String rows, float[] amounts) {
    for (float amount : amounts) {
      if (amount != 0) {
        return graph.apply("Sub", rows, graph.floats(amounts));
      }
    }
    return rows;
  }

  /** ONNX has no log1p: with u = 1 + a as rounded, it is log(u) + (a - (u - 1)) / u. */
  private static String compress(OnnxGraph graph, String gains, String rows) {
    String one = graph.scalar(1);
    String size = graph.apply("Abs", rows);
    String sum = graph.apply("Add", size, one);
    String lost = graph.apply("Sub", size, graph.apply("Sub", sum, one));
    String log = graph.apply("Add", graph.apply("Log", sum), graph.apply("Div", lost, sum));
    String signed = graph.apply("Mul", graph.apply("Sign", rows), log);
    String plain = graph.apply("Equal", gains, graph.scalar(0));
    return graph.apply("Where", plain, rows, graph.apply("Mul", signed, gains));
  }
}
