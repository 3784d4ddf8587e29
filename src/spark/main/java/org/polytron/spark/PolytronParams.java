package org.polytron.spark;

import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.StringArrayParam;
import org.apache.spark.ml.param.shared.HasWeightCol;

/**
 * The parameters of the estimator, which its model carries too. Parameters of one name and stage
 * are equal, so each call makes its own.
 */
public interface PolytronParams extends HasWeightCol {
  default IntParam neurons() {
    return count("neurons", "neurons a class");
  }

  default IntParam epochs() {
    return count("epochs", "passes over the data");
  }

  default IntParam rounds() {
    return count("rounds", "merges of the partitions' weights");
  }

  default IntParam partitions() {
    return count("partitions", "partitions that train side by side");
  }

  default DoubleParam rate() {
    return new DoubleParam(this, "rate", "learning rate (> 0)", ParamValidators.gt(0));
  }

  default LongParam seed() {
    return new LongParam(this, "seed", "random seed");
  }

  default StringArrayParam settings() {
    return new StringArrayParam(this, "settings", "any of Polytron's settings, each as flag=value");
  }

  @Override
  default Param<String> weightCol() {
    return new Param<>(this, "weightCol", "column of row weights");
  }

  /** Scala's way to fill in the trait's field, which there is none of here. */
  @Override
  default void org$apache$spark$ml$param$shared$HasWeightCol$_setter_$weightCol_$eq(
      Param<String> unused) {}

  private IntParam count(String name, String meaning) {
    return new IntParam(this, name, meaning + " (>= 1)", ParamValidators.gtEq(1));
  }
}
