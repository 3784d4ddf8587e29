/** Data readers, model files and export. */
module org.polytron.io {
  requires transitive org.polytron.core;
  requires transitive java.sql;
  requires tools.jackson.core;
  requires ch.randelshofer.fastdoubleparser;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.tukaani.xz;
  requires static org.jspecify;

  exports org.polytron.io;
  exports org.polytron.io.export;

  // For polytron-parquet, whose libraries split packages and so cannot be modules.
  exports org.polytron.io.internal.columns;

  uses org.polytron.io.internal.columns.ColumnBatches.Parquet;
}
