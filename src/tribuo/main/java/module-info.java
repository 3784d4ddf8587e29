/** A Tribuo trainer and model. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Their names are fixed.
module org.polytron.tribuo {
  requires transitive com.oracle.labs.mlrg.olcut;
  requires transitive org.polytron.io;
  requires transitive org.tribuo.classification.core;
  requires transitive org.tribuo.core;
  requires transitive org.tribuo.util.onnx;
  requires com.google.protobuf;
  requires static org.jspecify;

  exports org.polytron.tribuo;

  // Tribuo configures trainers and restores models by reflection.
  opens org.polytron.tribuo;
}
