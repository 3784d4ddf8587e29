package org.polytron.io.export;

import java.util.stream.IntStream;
import org.polytron.internal.encode.Bins;
import org.polytron.internal.encode.Encoding;

/**
 * An {@link Encoding} as ONNX operators.
 *
 * @param inputs the first layer's inputs; with bins, a ramp for each
 * @param checked values that are finite unless Polytron would refuse the row
 */
record OnnxEncoding(String inputs, String checked) {
  static OnnxEncoding apply(OnnxGraph graph, Encoding encoding, String raw) {
    String scaled = OnnxScaling.apply(graph, encoding.scaling(), raw);
    Bins bins = encoding.bins();
    if (bins == null) {
      return new OnnxEncoding(scaled, scaled);
    }
    String zero = graph.scalar(0);
    String one = graph.scalar(1);
    String missing = graph.apply("IsNaN", scaled);
    String present = graph.apply("Where", missing, zero, scaled);
    String bounded =
        graph.apply("Clip", present, graph.scalar(-Bins.LARGEST), graph.scalar(Bins.LARGEST));
    String part = graph.apply("Div", bounded, graph.scalar(Bins.REACH));
    String root = graph.apply("Sqrt", graph.apply("Add", graph.apply("Mul", part, part), one));
    // After the clipped features come their flags, each of which is a ramp from 0 to 1.
    String sources =
        graph.alongRows(
            "Concat", graph.apply("Div", bounded, root), graph.apply("Where", missing, one, zero));
    float[] starts = bins.innerKnots();
    float[] widths = new float[starts.length];
    long[] places = IntStream.of(bins.features()).asLongStream().toArray();
    for (int k = 0; k < widths.length; k++) {
      boolean flag = Float.isNaN(bins.knots()[k]);
      widths[k] = flag ? 1 : bins.knots()[k] - starts[k];
      places[k] += flag ? encoding.scaling().features() : 0;
    }
    String along =
        graph.apply(
            "Sub", graph.alongRows("Gather", sources, graph.longs(places)), graph.floats(starts));
    String ramps = graph.apply("Clip", graph.apply("Div", along, graph.floats(widths)), zero, one);
    return new OnnxEncoding(ramps, encoding.scaling().fills().length > 0 ? present : scaled);
  }
}
