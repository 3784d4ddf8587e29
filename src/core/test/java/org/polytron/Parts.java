package org.polytron;

import org.polytron.data.Dataset;
import org.polytron.internal.encode.Scaling;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Model;
import org.polytron.internal.recipe.Job;
import org.polytron.internal.setting.Settings;
import org.polytron.kernel.Matrix;
import org.polytron.kernel.NeuronLayout;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.train.CceTrainer;
import org.polytron.train.TrainingListener;

/** The parts of a trained model that tests look at. */
public final class Parts {
  private Parts() {}

  /** The first layer of the leading member. */
  public static Matrix weights(Classifier model) {
    return Model.of(model).lead().layers().get(0);
  }

  /** Of the weights of every layer of every member. */
  public static String hash(Classifier model) {
    return Model.of(model).weightsHash();
  }

  /** The state that a trainer starts from on this data. */
  public static RunState start(CceTrainer trainer, Dataset data) {
    return new Job(
            Method.CCE, Settings.parse(Method.CCE, trainer.flags()), 1, TrainingListener.NONE)
        .prepare(data, data.rows());
  }

  public static NeuronLayout layout(Classifier model) {
    return Model.of(model).lead().layout();
  }

  /** The scaling that the leading member reads. */
  public static Scaling scaling(Classifier model) {
    return Model.of(model).encoding(Model.of(model).lead().design()).scaling();
  }
}
