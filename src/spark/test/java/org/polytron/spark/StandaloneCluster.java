package org.polytron.spark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.FileUtils;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;

/** A standalone master, a worker and two executors: four processes from this JVM's class path. */
final class StandaloneCluster implements AutoCloseable {
  private static final int EXECUTORS = 2;
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  private final Path home = Files.createTempDirectory("polytron-spark");
  private final List<Process> daemons = new CopyOnWriteArrayList<>();
  private final SparkSession spark;

  StandaloneCluster() throws IOException, InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopDaemons));
    // A worker launches executors from a Spark installation. This one's jars are on the class path.
    Files.createDirectory(home.resolve("jars"));
    String port = freePort();
    String url = "spark://" + Loopback.HOST + ":" + port;
    start("master.Master", "--port", port);
    start("worker.Worker", "--cores", Integer.toString(EXECUTORS), "--memory", "8g", url);
    await(() -> logged("master.Master", "Registering worker"), "the worker");
    this.spark =
        Loopback.session(url)
            .config("spark.executor.cores", 1)
            .config("spark.executor.memory", "3g")
            .config("spark.executor.extraClassPath", CLASS_PATH)
            .config("spark.executor.extraJavaOptions", "--add-modules=jdk.incubator.vector")
            .getOrCreate();
    awaitExecutors();
  }

  SparkSession spark() {
    return spark;
  }

  /** Waits for all executors; after a kill, the worker starts a new one. */
  void awaitExecutors() throws InterruptedException {
    // The list includes the driver.
    await(
        () -> spark.sparkContext().statusTracker().getExecutorInfos().length > EXECUTORS,
        "the executors");
  }

  /** Kills one of the worker's executors without warning. */
  void killExecutor() {
    daemons.getLast().children().findFirst().orElseThrow().destroyForcibly();
  }

  @Override
  public void close() throws IOException {
    spark.stop();
    stopDaemons();
    FileUtils.deleteDirectory(home.toFile());
  }

  private void stopDaemons() {
    for (Process daemon : daemons) {
      List<ProcessHandle> executors = daemon.descendants().toList();
      daemon.destroyForcibly().onExit().join();
      executors.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private void start(String daemon, String... arguments) throws IOException {
    Path java = Path.of(System.getProperty("java.home"));
    List<String> command = new ArrayList<>();
    command.add(java.resolve("bin/java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.add("-Dspark.master.rest.enabled=false");
    command.add("-Dspark.ui.killEnabled=false");
    command.add("-Dlog4j2.configurationFile=org/apache/spark/log4j2-defaults.properties");
    command.addAll(List.of("-cp", CLASS_PATH, "org.apache.spark.deploy." + daemon));
    command.addAll(List.of("--host", Loopback.HOST, "--webui-port", "0"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log(daemon));
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME", java.toString(),
                "SPARK_HOME", home.toString(),
                "SPARK_LOCAL_DIRS", home.toString(),
                "SPARK_LOCAL_IP", Loopback.HOST,
                "SPARK_SCALA_VERSION", "2.13"));
    daemons.add(builder.directory(home.toFile()).start());
  }

  private File log(String daemon) {
    return home.resolve(daemon + ".log").toFile();
  }

  private boolean logged(String daemon, String text) {
    try {
      return Files.readString(log(daemon).toPath()).contains(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void await(BooleanSupplier ready, String what) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!ready.getAsBoolean()) {
      if (Instant.now().isAfter(deadline) || !daemons.stream().allMatch(Process::isAlive)) {
        throw new IllegalStateException(what + " did not start; the logs are in " + home);
      }
      Thread.sleep(100);
    }
  }

  private static String freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(Loopback.HOST))) {
      return Integer.toString(socket.getLocalPort());
    }
  }
}
