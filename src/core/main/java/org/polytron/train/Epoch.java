package org.polytron.train;

import java.util.OptionalDouble;

/**
 * A finished epoch.
 *
 * @param number counts from 1
 * @param loss the mean loss of the rows as they were trained on, with their noise
 * @param millis the wall time, with shuffling and without validation
 * @param validationLoss empty without validation data, or for a method with no probabilities
 * @param validationAccuracy empty without validation data
 */
public record Epoch(
    int number,
    double loss,
    double millis,
    OptionalDouble validationLoss,
    OptionalDouble validationAccuracy) {}
