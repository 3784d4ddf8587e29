package org.polytron.spark;

import org.apache.spark.sql.SparkSession;

/** Spark sessions that listen on loopback alone. */
final class Loopback {
  static final String HOST = "127.0.0.1";

  private Loopback() {}

  static SparkSession.Builder session(String master) {
    return SparkSession.builder()
        .appName("polytron")
        .master(master)
        .config("spark.driver.bindAddress", HOST)
        .config("spark.driver.host", HOST)
        .config("spark.ui.enabled", false)
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.sql.shuffle.partitions", 2);
  }
}
