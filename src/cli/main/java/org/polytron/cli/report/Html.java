package org.polytron.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.polytron.io.AtomicFiles;

/** A piece of a page. Whatever is put into one is escaped, unless it is itself a piece. */
final class Html {
  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /** Pieces, lists of them and text, one after another. */
  static Html of(Object... content) {
    StringBuilder markup = new StringBuilder();
    for (Object item : content) {
      if (item instanceof Html piece) {
        markup.append(piece.markup);
      } else if (item instanceof List<?> items) {
        markup.append(of(items.toArray()).markup);
      } else {
        markup.append(escape(item.toString()));
      }
    }
    return new Html(markup.toString());
  }

  /** An element. The tag is ours, never a user's, and may carry attributes. */
  static Html tag(String tag, Object... content) {
    String name = tag.split(" ", 2)[0];
    return new Html("<" + tag + ">" + of(content).markup + "</" + name + ">");
  }

  /** A table that scrolls sideways if it must. */
  static Html table(List<?> header, List<Html> rows) {
    Html head = tag("tr", header.stream().map(cell -> tag("th", cell)).toList());
    return tag("div class=scroll", tag("table", tag("thead", head), tag("tbody", rows)));
  }

  static Html row(Object... cells) {
    return tag("tr", Arrays.stream(cells).map(cell -> tag("td", cell)).toList());
  }

  /** A picture inside the page, shown this wide, with its pixels kept sharp if it is enlarged. */
  static Html image(BufferedImage picture, int width, String description) {
    return new Html(
        "<img "
            + (width > picture.getWidth() ? "class=pixels " : "")
            + "width="
            + width
            + " alt=\""
            + escape(description)
            + "\" src=\"data:image/png;base64,"
            + Base64.getEncoder().encodeToString(Pictures.png(picture))
            + "\">");
  }

  /** Text over a bar that fills a share of its cell. */
  static Html bar(double share, String text) {
    return tag(format("div class=bar style='--share:%.1f%%'", 100 * share), text);
  }

  static Html figure(Object content, Object... caption) {
    return tag("figure", content, tag("figcaption", caption));
  }

  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  /** A share from 0 to 1. */
  static String percent(double share) {
    return format("%.1f%%", 100 * share);
  }

  /** Writes this as the body of a page that runs no script and fetches nothing. */
  void writePage(String title, Path file) throws IOException {
    String style;
    try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream("page.css"))) {
      style = new String(in.readAllBytes(), UTF_8);
    }
    String page =
        """
        <!doctype html>
        <html lang=en><meta charset=utf-8>
        <meta name=viewport content="width=device-width, initial-scale=1">
        <meta http-equiv=Content-Security-Policy content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
        %s<style>%s</style>
        %s</html>
        """
            .formatted(
                tag("title", title).markup, style, tag("body", tag("h1", title), this).markup);
    AtomicFiles.write(file, out -> out.write(page.getBytes(UTF_8)));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
