"""Kernels that read along their streams. For a window, the first of the numbers is its length."""

import math
from math import inf, nan

import numpy as np

from knowable.formulas.engine.pointers import Pointer


def positions(streams: Pointer, numbers: Pointer, size: int) -> None:
    out = streams[0]
    for i in range(size):
        out[i] = i


def latest(streams: Pointer, numbers: Pointer, size: int) -> None:
    out, x, value = streams[0], streams[1], nan
    for i in range(size):
        if not math.isnan(x[i]):
            value = x[i]
        out[i] = value


def rank(streams: Pointer, numbers: Pointer, size: int) -> None:
    out, x, n = streams[0], streams[1], streams[2]
    for i in range(size):
        out[i] = 0.0
    for back in range(1, int(numbers[0])):
        for i in range(size):
            out[i] += (1.0 if x[i - back] < x[i] else 0.0) - (1.0 if x[i - back] > x[i] else 0.0)
    for i in range(size):
        out[i] = nan if math.isnan(x[i]) else (out[i] + n[i] + 1) / (2 * n[i])


def mean_distance(streams: Pointer, numbers: Pointer, size: int) -> None:
    out, x, n, mean = streams[0], streams[1], streams[2], streams[3]
    for i in range(size):
        out[i] = 0.0
    for back in range(int(numbers[0])):
        for i in range(size):
            out[i] += 0.0 if math.isnan(x[i - back]) else abs(x[i - back] - mean[i])
    for i in range(size):
        out[i] /= n[i]


def quantile(streams: Pointer, numbers: Pointer, size: int) -> None:
    out, x = streams[0], streams[1]
    length, q = int(numbers[0]), numbers[1]
    ordered, count = np.empty(length + 1), 0
    for i in range(size):
        if i >= length and not math.isnan(x[i - length]):
            count -= 1
            for j in range(count):
                ordered[j] = ordered[j] if ordered[j] < x[i - length] else ordered[j + 1]
        if not math.isnan(x[i]):
            j = count
            while j and ordered[j - 1] > x[i]:
                ordered[j] = ordered[j - 1]
                j -= 1
            ordered[j] = x[i]
            count += 1
        place = q * (count - 1)
        low = int(place)
        out[i] = ordered[low] if count else inf
        if count and place > low:
            out[i] += (ordered[low + 1] - ordered[low]) * (place - low)
