package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.List;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.MemberState;
import org.polytron.internal.fit.RunState;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Model;
import org.polytron.internal.rows.Labels;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;

/** Settles which of two classes is the positive one, and writes it into each member's settings. */
final class PositiveClass {
  private static final double RARE = 0.4;

  private PositiveClass() {}

  static RunState settle(RunState state, Settings given, ClassTotals totals) {
    Model outline = state.outline();
    List<String> labels = outline.labels();
    String own = state.members().get(0).design().settings().get(Setting.POSITIVE);
    boolean named =
        labels.contains(own)
            || (given.has(Setting.POSITIVE) && !own.equals(Setting.POSITIVE.paper(Method.CCE)));
    if (labels.size() != 2 && !(named && given.has(Setting.POSITIVE))) {
      return state;
    }
    String positive = labels.get(named ? outline.positive(own) : usual(labels, totals.rows()));
    List<MemberState> members = new ArrayList<>();
    for (MemberState member : state.members()) {
      Design design =
          member.design().with(member.design().settings().with(Setting.POSITIVE, positive));
      members.add(
          new MemberState(
              design, member.steps(), member.step(), member.epochLoss(), member.arrays()));
    }
    return state.with(members, state.history());
  }

  private static int usual(List<String> labels, long[] rows) {
    for (int k = 0; k < 2; k++) {
      if (List.of("1", "yes", "true").contains(Labels.key(labels.get(k)))
          && !Labels.key(labels.get(1 - k)).equals("2")) {
        return k;
      }
    }
    return rows[0] < RARE * (rows[0] + rows[1]) ? 0 : 1;
  }
}
