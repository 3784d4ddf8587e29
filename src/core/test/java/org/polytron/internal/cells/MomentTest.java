package org.polytron.internal.cells;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2020-02-03|2020-02-03 null 0",
        "3/2/2020|2020-02-03 null 0",
        "03.02.20|2020-02-03 null 0",
        "3-FEB-99|1999-02-03 null 0",
        "Monday, February 3, 2020 9:05 pm|2020-02-03 21:05 0",
        "3 May 2020|2020-05-03 null 0",
        "2020/2/3 12:00:07 AM|2020-02-03 00:00:07 0",
        "2020-02-03T04:05:06.789Z|2020-02-03 04:05:06 0",
        "2020-02-03 04:05:06+05:30|2020-02-03 04:05:06 19800",
        "2020-02-03 04:05:06 -0800|2020-02-03 04:05:06 -28800",
        "2020-02-03T04:05+01:00[Europe/Paris]|2020-02-03 04:05 3600",
        "2020-02-03 04:05:06 UTC|2020-02-03 04:05:06 0",
        "Mon Feb 03 04:05:06 +0000 2020|2020-02-03 04:05:06 0",
        "2020-02|2020-02-01 null 0",
        "9:05|null 09:05 0",
        "2020-02-03 04:05:06,123|2020-02-03 04:05:06 0",
        "2020-02-03 04:05:06 EST|2020-02-03 04:05:06 0",
        "2020-02-03 04:05:06+02|2020-02-03 04:05:06 7200",
        "2020-02-03 04:05:06 +0100 CET|2020-02-03 04:05:06 3600",
        "03/Feb/2020:04:05:06 +0000|2020-02-03 04:05:06 0",
        "[03/Feb/2020:04:05:06 -0100]|2020-02-03 04:05:06 -3600",
        "20200203T040506Z|2020-02-03 04:05:06 0",
        "February 3, 2020 at 04:05 PM|2020-02-03 16:05 0",
        "03FEB2020:04:05:06|2020-02-03 04:05:06 0",
        "Mon Feb  3 04:05:06 PST 2020|2020-02-03 04:05:06 0",
        "Mon Feb 03 2020 04:05:06 GMT-0800 (Pacific Standard Time)|2020-02-03 04:05:06 -28800",
        "Feb  3 04:05:06|null 04:05:06 0"
      })
  void readsTheUsualForms(String cell, String expected) {
    Moment moment = new MomentParser(true).parse(cell).from(1969);
    assertThat(moment.day() + " " + moment.time() + " " + moment.offset()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2021-02-29",
        "2/13/2020",
        "25:00",
        "10-19",
        "1.2.3",
        "2020-02-03 x",
        "555-12-3456"
      })
  void readsNothingElse(String cell) {
    assertThat(new MomentParser(true).parse(cell)).isNull();
  }
}
