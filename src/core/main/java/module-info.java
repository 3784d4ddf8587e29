/** Kernels, data in memory, models, trainers and evaluation. */
@SuppressWarnings("module") // The modules that see our internals are built after this one.
module org.polytron.core {
  requires static jdk.incubator.vector;
  requires static jdk.management;
  requires static org.jspecify;

  exports org.polytron.data;
  exports org.polytron.kernel;
  exports org.polytron.model;
  exports org.polytron.search;
  exports org.polytron.train;
  exports org.polytron.internal.cells to
      org.polytron.cli,
      org.polytron.io;
  exports org.polytron.internal.text to
      org.polytron.cli,
      org.polytron.io;
  exports org.polytron.internal.encode to
      org.polytron.cli,
      org.polytron.io,
      org.polytron.spark,
      org.polytron.tribuo;
  exports org.polytron.internal.math to
      org.polytron.cli,
      org.polytron.io,
      org.polytron.spark;
  exports org.polytron.internal.parallel to
      org.polytron.cli,
      org.polytron.io;
  exports org.polytron.internal.rows to
      org.polytron.cli,
      org.polytron.io,
      org.polytron.spark,
      org.polytron.tribuo;
  exports org.polytron.internal.step to
      org.polytron.io,
      org.polytron.spark;
  exports org.polytron.internal.fit to
      org.polytron.cli,
      org.polytron.io,
      org.polytron.spark;
  exports org.polytron.internal.predict to
      org.polytron.cli,
      org.polytron.io,
      org.polytron.spark,
      org.polytron.tribuo;
  exports org.polytron.internal.recipe to
      org.polytron.cli,
      org.polytron.spark;
  exports org.polytron.internal.setting to
      org.polytron.cli,
      org.polytron.io,
      org.polytron.spark;
}
