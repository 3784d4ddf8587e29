package org.polytron.jmh;

import static jdk.incubator.vector.FloatVector.broadcast;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The core's peak: independent multiply-adds in registers. One operation is one FLOP. */
@State(Scope.Thread)
public class Peak {
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;

  /** Enough to hide the latency on two ports, and few enough for 16 registers. */
  private static final int CHAINS = 12;

  private static final int FLOPS = 2 * CHAINS * 16 * 4096;

  private final float[] sink = new float[FLOATS.length()];
  private float factor = 0.01f;

  @Benchmark
  @OperationsPerInvocation(FLOPS)
  public void multiplyAdd() {
    var a = broadcast(FLOATS, factor);
    var c0 = broadcast(FLOATS, 0f);
    var c1 = broadcast(FLOATS, 1f);
    var c2 = broadcast(FLOATS, 2f);
    var c3 = broadcast(FLOATS, 3f);
    var c4 = broadcast(FLOATS, 4f);
    var c5 = broadcast(FLOATS, 5f);
    var c6 = broadcast(FLOATS, 6f);
    var c7 = broadcast(FLOATS, 7f);
    var c8 = broadcast(FLOATS, 8f);
    var c9 = broadcast(FLOATS, 9f);
    var c10 = broadcast(FLOATS, 10f);
    var c11 = broadcast(FLOATS, 11f);
    for (int i = 0; i < FLOPS / (2 * CHAINS * FLOATS.length()); i++) {
      c0 = a.fma(a, c0);
      c1 = a.fma(a, c1);
      c2 = a.fma(a, c2);
      c3 = a.fma(a, c3);
      c4 = a.fma(a, c4);
      c5 = a.fma(a, c5);
      c6 = a.fma(a, c6);
      c7 = a.fma(a, c7);
      c8 = a.fma(a, c8);
      c9 = a.fma(a, c9);
      c10 = a.fma(a, c10);
      c11 = a.fma(a, c11);
    }
    c0.add(c1)
        .add(c2)
        .add(c3)
        .add(c4)
        .add(c5)
        .add(c6)
        .add(c7)
        .add(c8)
        .add(c9)
        .add(c10)
        .add(c11)
        .intoArray(sink, 0);
    factor = -factor;
  }
}
