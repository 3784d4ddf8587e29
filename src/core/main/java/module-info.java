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
}
