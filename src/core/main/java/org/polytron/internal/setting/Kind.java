package org.polytron.internal.setting;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.polytron.internal.math.Maths;

/**
 * The values that a setting allows, and their text.
 *
 * @param placeholder stands for a value in the help
 * @param expected describes the allowed values in a refusal
 * @param mapper applies a search's move to the numbers in a value
 * @param parser throws an IllegalArgumentException for text of the wrong form
 */
public record Kind<T>(
    String placeholder,
    String expected,
    Function<String, T> parser,
    Predicate<T> allows,
    Function<T, String> printer,
    BiFunction<T, DoubleUnaryOperator, T> mapper) {
  static <E extends Enum<E>> Kind<E> choice(Class<E> type) {
    List<String> names = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      names.add(Setting.spell(constant));
    }
    return new Kind<>(
        String.join("|", names),
        "one of " + String.join(", ", names),
        text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)),
        value -> true,
        Setting::spell,
        (value, change) -> value);
  }

  static Kind<Integer> count(int min, int max) {
    return new Kind<>(
        "N",
        "a whole number" + range(min, max),
        Integer::valueOf,
        value -> value >= min && value <= max,
        String::valueOf,
        (value, change) -> (int) Math.round(change.applyAsDouble(value)));
  }

  private enum Switch {
    ON,
    OFF
  }

  static Kind<Boolean> onOff() {
    return new Kind<>(
        "on|off",
        "on or off",
        text -> Switch.valueOf(text.toUpperCase(Locale.ROOT)) == Switch.ON,
        value -> true,
        value -> value ? "on" : "off",
        (value, change) -> value);
  }

  /** Up to {@code most} values with commas between them, or {@code none}. */
  static <T> Kind<List<T>> list(Kind<T> item, int most) {
    return new Kind<>(
        item.placeholder + ",...",
        "none, or up to " + most + " with commas between them, each " + item.expected,
        text ->
            text.equals("none")
                ? List.of()
                : Arrays.stream(text.split(",", -1)).map(String::strip).map(item.parser).toList(),
        values -> values.size() <= most && values.stream().allMatch(item.allows),
        values ->
            values.isEmpty()
                ? "none"
                : String.join(",", values.stream().map(item.printer).toList()),
        (values, change) ->
            values.stream().map(value -> item.mapper.apply(value, change)).toList());
  }

  static Kind<String> label() {
    return new Kind<>(
        "LABEL",
        "a label",
        text -> text,
        value -> !value.isEmpty(),
        text -> text,
        (value, change) -> value);
  }

  static Kind<Long> anyCount() {
    return new Kind<>(
        "N",
        "a whole number",
        Long::valueOf,
        value -> true,
        String::valueOf,
        (value, change) -> value);
  }

  static Kind<Double> number(double min, double max) {
    return new Kind<>(
        "X",
        "a number" + range(min, max),
        Double::valueOf,
        value -> value >= min && value <= max,
        Maths::plain,
        Kind::toTwoDigits);
  }

  static Kind<PerClass> countPerClass(int max) {
    return new Kind<>(
        "K",
        "a whole number" + range(1, max) + ", or a list such as a=2,b=8",
        PerClass::parse,
        counts -> counts.allMatch(value -> value >= 1 && value <= max && value == Math.rint(value)),
        PerClass::toString,
        (counts, change) -> PerClass.of((double) Math.round(change.applyAsDouble(counts.most()))));
  }

  static Kind<PerClass> weightPerClass(double max) {
    return new Kind<>(
        "W",
        "balanced, or a list such as a=1,b=2.5 of numbers" + range(0, max),
        text -> text.equals("balanced") ? PerClass.BALANCED : PerClass.parse(text),
        weights -> weights.allMatch(value -> value >= 0 && value <= max),
        PerClass::toString,
        (value, change) -> value);
  }

  private static Double toTwoDigits(Double value, DoubleUnaryOperator change) {
    double changed = change.applyAsDouble(value);
    return changed == value ? value : Double.valueOf(Maths.round(changed, 2).doubleValue());
  }

  private static String range(double min, double max) {
    return " from " + Maths.plain(min) + " to " + Maths.plain(max);
  }
}
