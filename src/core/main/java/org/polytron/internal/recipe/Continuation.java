package org.polytron.internal.recipe;

import java.util.ArrayList;
import java.util.List;
import org.polytron.internal.encode.Background;
import org.polytron.internal.encode.Encoder;
import org.polytron.internal.encode.Encoding;
import org.polytron.internal.fit.ClassTotals;
import org.polytron.internal.fit.RunData;
import org.polytron.internal.math.Maths;
import org.polytron.internal.predict.Design;
import org.polytron.internal.predict.Member;
import org.polytron.internal.predict.Model;
import org.polytron.internal.setting.Setting;
import org.polytron.internal.setting.Settings;
import org.polytron.model.Method;
import org.polytron.train.InvalidSettingException;
import org.polytron.train.Optimizer;
import org.polytron.train.Recipe;

/** The settings of a run that goes on from a model. */
final class Continuation {
  /** A model whose file does not say is taken to have seen this many times the new rows. */
  private static final int USUAL_MULTIPLE = 10;

  /** What is new starts from nothing, and needs at least this factor on the rate to be learnt. */
  private static final double LEAST_TO_ADD = 0.1;

  private static final int EPOCH_STEPS = 16;

  private Continuation() {}

  /** Refuses a given setting that the model has fixed otherwise. */
  static void check(Model model, Settings given) {
    for (Member member : model.members()) {
      Settings own = member.design().settings();
      List<Setting<?>> changed = given.only(Setting::isFixedByModel).unlike(own).list();
      if (!changed.isEmpty()) {
        throw new InvalidSettingException(
            changed.get(0).name()
                + " cannot be changed when going on from a model, which has fixed it at "
                + own.text(changed.get(0))
                + (changed.contains(Setting.EFFORT) ? "; set an update's length with epochs" : ""));
      }
    }
  }

  /**
   * The start of an update of a model, which has grown to take the data's classes and categories.
   */
  static Start start(Model old, Model grown, Settings given, RunData data, ClassTotals totals) {
    long rows = data.training().rows();
    long known = old.encoding(old.lead().design()).background().rows();
    long all = rows + (known > 0 ? known : USUAL_MULTIPLE * rows);
    boolean adds =
        grown.labels().size() > old.labels().size()
            || grown.encoder().schema().features() > old.encoder().schema().features();
    double share = (double) rows / all;
    double factor = Maths.round(Math.max(share, adds ? LEAST_TO_ADD : 0), 2).doubleValue();
    Settings usual =
        Settings.NONE.with(
            Setting.RATE_FACTOR,
            given.has(Setting.RATE) || given.is(Setting.RECIPE, Recipe.PAPER) ? 1 : factor);
    List<Member> members = new ArrayList<>();
    for (Member member : grown.members()) {
      Design design = member.design();
      int count = design.settings().get(Setting.MEMBERS);
      // One that trains on all rows comes after one that tells whether that pays.
      for (int number :
          design.settings().get(Setting.REFIT) ? List.of(0, count) : List.of(design.number())) {
        members.add(
            new Member(
                new Design(
                    design.settings(), design.encoding(), design.layout(), number, design.share()),
                member.layers()));
      }
    }
    List<Encoding> encodings =
        grown.encoder().encodings().stream()
            .map(encoding -> encoding.with(new Background(all, encoding.background().means())))
            .toList();
    Model counted =
        new Model(
            grown.labels(),
            new Encoder(grown.encoder().schema(), encodings),
            members,
            grown.rule(),
            grown.provenance());
    return new CceStart(data, totals.capped(old.labels().size()), rows)
        .from(counted, own -> inherited(usual.over(own), given, data));
  }

  /**
   * Muon's steps are as long however few rows they rest on, so it keeps as much of its batch as
   * leaves an epoch some steps.
   */
  private static int batch(Settings settings, long rows) {
    int own = settings.get(Setting.BATCH);
    int usual = Candidates.batch(rows);
    if (own == 1 || settings.is(Setting.OPTIMIZER, Optimizer.PA)) {
      return 1;
    }
    return settings.is(Setting.OPTIMIZER, Optimizer.MUON)
        ? (int) Math.max(usual, Math.min(own, rows / EPOCH_STEPS))
        : usual;
  }

  /** The given settings over a member's own, less those that belong to one run alone. */
  private static Settings inherited(Settings own, Settings given, RunData data) {
    Settings kept = own.with(Setting.TEMPERATURE, 1).with(Setting.VALIDATION_SHARE, 0);

    boolean paper = given.is(Setting.RECIPE, Recipe.PAPER);
    if (paper) {
      kept =
          own.only(setting -> setting.isFixedByModel() || setting.equals(Setting.POSITIVE))
              .over(Settings.paper(Method.CCE));
    } else {
      kept = kept.with(Setting.BATCH, batch(given.over(own), data.training().rows()));
    }
    int folds = paper ? 0 : Lineup.folds(kept.get(Setting.MEMBERS), data);
    // The old weights can only win where the run stops early.
    Settings judged = given.over(kept).with(Setting.REFIT, false);
    return Lineup.validated(judged, given, folds, data);
  }
}
