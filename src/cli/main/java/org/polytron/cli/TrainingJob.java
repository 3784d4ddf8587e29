package org.polytron.cli;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.data.Dataset;
import org.polytron.model.Classifier;
import org.polytron.model.Method;
import org.polytron.model.ProbabilisticClassifier;
import org.polytron.train.AamseTrainer;
import org.polytron.train.BaselineBuilder;
import org.polytron.train.CceTrainer;
import org.polytron.train.LvqTrainer;
import org.polytron.train.TrainingListener;
import org.polytron.train.TrainingState;

/** A method and its settings, checked before there is any data. */
record TrainingJob(Method method, Map<String, String> flags, int threads) {
  TrainingJob {
    if (method.hasProbabilities()) {
      CceTrainer.builder().set(flags);
    } else {
      baseline(method).set(flags);
    }
  }

  /** Trains afresh, from the model {@code start}, or from the state {@code resumed}. */
  Classifier run(
      Dataset data,
      @Nullable Dataset validation,
      @Nullable ProbabilisticClassifier start,
      @Nullable TrainingState resumed,
      TrainingListener listener) {
    if (!method.hasProbabilities()) {
      BaselineBuilder<?> builder = baseline(method).set(flags).threads(threads).listener(listener);
      return (validation == null ? builder : builder.validation(validation)).build().fit(data);
    }
    CceTrainer.Builder builder =
        CceTrainer.builder().set(flags).threads(threads).listener(listener);
    if (validation != null) {
      builder.validation(validation);
    }
    if (start != null) {
      builder.startFrom(start);
    }
    return resumed == null ? builder.build().fit(data) : builder.build().resume(resumed, data);
  }

  private static BaselineBuilder<?> baseline(Method method) {
    return method == Method.AAMSE ? AamseTrainer.builder() : LvqTrainer.builder();
  }
}
