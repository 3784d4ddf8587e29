package org.polytron.internal.recipe;

import java.util.List;
import org.polytron.internal.encode.EncodedData;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.predict.Rule;

/** What a recipe decides before the first step. */
record Start(Encoder encoder, Rule rule, List<MemberState> members) {
  Start(EncodedData source, Rule rule, MemberState member) {
    this(new Encoder(source.data().schema(), source.scaling()), rule, List.of(member));
  }
}
