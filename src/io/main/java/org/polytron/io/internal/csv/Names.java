package org.polytron.io.internal.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.polytron.internal.cells.Notation;
import org.polytron.internal.cells.Text;

/** A different name for each of a table's columns, and the way from a name or a number to one. */
public final class Names {
  final List<String> list;

  private final Map<String, Integer> byName = new HashMap<>();

  /** -1 for names that differ only in letter case. */
  private final Map<String, Integer> byLowerCase = new HashMap<>();

  /** The names for a header's cells, of which some may be empty or repeated. */
  Names(List<String> cells) {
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
      String lowerCase = name.toLowerCase(Locale.ROOT);
      byLowerCase.put(lowerCase, byLowerCase.containsKey(lowerCase) ? -1 : j);
    }
    this.list = List.copyOf(unique);
  }

  /** The name of a column that has none. */
  public static String unnamed(int column) {
    return "column " + (column + 1);
  }

  /** The column with this name, or -1. */
  int named(String name) {
    return byName.getOrDefault(name, byLowerCase.getOrDefault(name.toLowerCase(Locale.ROOT), -1));
  }

  /** The column that an option gives by name or else by number; -1 if there is none. */
  int find(@Nullable String column) {
    if (column == null) {
      return -1;
    }
    int named = named(Text.tidy(column));
    double number = Notation.value(column);
    boolean numbered = number == (int) number && number >= 1 && number <= list.size();
    return named < 0 && numbered ? (int) number - 1 : named;
  }

  /** A column as messages name it. */
  String describe(int column) {
    String name = list.get(column);
    return name.equals(unnamed(column)) ? name : "column " + Text.quote(name);
  }
}
