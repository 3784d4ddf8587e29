package org.polytron.parquet.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** One type in a file's schema: a group of others, or a leaf that has stored values. */
final class Node {
  final SchemaElement element;
  final List<Node> children = new ArrayList<>();

  /**
   * The types from the root down to it that may be absent or repeated, and those that are repeated.
   */
  final int definition;

  final int repetition;

  /** For a leaf, its place among a row group's columns. */
  final int leaf;

  /** The place of the first leaf after it. */
  private int end;

  private Node(Iterator<SchemaElement> elements, @Nullable Node parent, int firstLeaf) {
    this.element = elements.next();
    this.definition =
        parent == null
            ? 0
            : parent.definition
                + (element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1);
    this.repetition = parent == null ? 0 : parent.repetition + (isRepeated() ? 1 : 0);
    this.leaf = firstLeaf;
    this.end = parent != null && isLeaf() ? firstLeaf + 1 : firstLeaf;
    for (int c = 0; c < element.getNum_children(); c++) {
      children.add(new Node(elements, this, end));
      end = children.getLast().end;
    }
  }

  /** The root of the types that a footer lists, each before its children. */
  static Node root(List<SchemaElement> elements) {
    return new Node(elements.iterator(), null, 0);
  }

  String name() {
    return requireNonNull(element.getName());
  }

  boolean isLeaf() {
    return element.isSetType() && element.getNum_children() == 0;
  }

  boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  /** The name of its logical type, or in an older file of its converted one; else empty. */
  String meaning() {
    LogicalType logical = element.getLogicalType();
    if (logical != null && logical.getSetField() != null) {
      return logical.getSetField().name();
    }
    return Objects.toString(element.getConverted_type(), "");
  }
}
