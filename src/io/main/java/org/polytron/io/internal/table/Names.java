package org.polytron.io.internal.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.text.Text;

/** A different name for each of a table's columns, and the way from a name or a number to one. */
public final class Names {
  public static final int MAX_COLUMNS = 1 << 20;

  public final List<String> list;

  private final Map<String, Integer> byName = new HashMap<>();

  /**
   * -1 for names that differ only in letter case, or in the # that NumPy writes before a header.
   */
  private final Map<String, Integer> byLoose = new HashMap<>();

  /** The names for a header's cells, of which some may be empty or repeated. */
  public Names(List<String> cells) {
    List<String> unique = new ArrayList<>();
    Map<String, Integer> uses = new HashMap<>();
    for (int j = 0; j < cells.size(); j++) {
      String given = cells.get(j).isEmpty() ? unnamed(j) : cells.get(j);
      String name = given;
      while (byName.putIfAbsent(name, j) != null) {
        uses.put(given, uses.getOrDefault(given, 1) + 1);
        name = given + " (" + uses.get(given) + ")";
      }
      unique.add(name);
      String loose = loose(name);
      byLoose.put(loose, byLoose.containsKey(loose) ? -1 : j);
    }
    this.list = List.copyOf(unique);
  }

  /** The name of a column that has none. */
  public static String unnamed(int column) {
    return "column " + (column + 1);
  }

  /** The column with this name, or -1. */
  public int named(String name) {
    return byName.getOrDefault(name, byLoose.getOrDefault(loose(name), -1));
  }

  /** The column that an option gives by name or else by number; -1 if there is none. */
  public int find(@Nullable String column) {
    if (column == null) {
      return -1;
    }
    int named = named(Text.tidy(column));
    double number = Notation.value(column);
    boolean numbered = number == (int) number && number >= 1 && number <= list.size();
    return named < 0 && numbered ? (int) number - 1 : named;
  }

  /** A column as messages name it. */
  public String describe(int column) {
    String name = list.get(column);
    return name.equals(unnamed(column)) ? name : "column " + Text.quote(name);
  }

  private static String loose(String name) {
    return (name.startsWith("# ") ? name.substring(2) : name).toLowerCase(Locale.ROOT);
  }
}
