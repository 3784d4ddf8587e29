/** The command line. It has no API. */
module org.polytron.cli {
  requires tools.jackson.core;
  requires info.picocli;
  requires java.desktop;
  requires java.management;
  requires liblinear;
  requires org.polytron.io;
  requires static org.jspecify;

  opens org.polytron.cli to
      info.picocli;
  opens org.polytron.cli.option to
      info.picocli;
}
