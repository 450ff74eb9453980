"""The bins of greatest IV under a trend, by dynamic programming.

A path is a row of bins from the first cell on. Whether a bin may extend it depends only on the path's last
bin, its length, its direction and whether it has turned, so the best path of each such kind is all that
needs keeping. Sorting the last bins by rate makes every extension a look-up in a running maximum.
"""

import numpy as np

from knowable.binning.counts import NEGLIGIBLE, Bounds, Counts
from knowable.binning.woe import woe_and_iv

TURN_PREMIUM = 1.1  # `auto` takes a peak or a valley only for this much more IV
TABLE_ENTRIES = 2**21  # draws are solved in batches whose table is about this large

# The weight of a path's IV, by [direction of its last step: up, down][may it have turned: no, yes].
SHAPES = {
    "any": [[1, 0], [0, 0]],
    "ascending": [[1, 0], [0, 0]],
    "descending": [[0, 0], [1, 0]],
    "monotone": [[1, 0], [1, 0]],
    "valley": [[0, 1], [0, 0]],
    "peak": [[0, 0], [0, 1]],
    "auto": [[1, 1 / TURN_PREMIUM], [1, 1 / TURN_PREMIUM]],
}


def optimal_bounds(counts: Counts, max_bins: int, least_rows: int, trend: str) -> Bounds:
    max_bins = max(1, min(max_bins, counts.cells, int(counts.rows.max()) // least_rows))
    batch = max(1, TABLE_ENTRIES // (4 * max_bins * (counts.cells + 1) ** 2))
    solved = []
    for first in range(0, counts.draws, batch):
        iv, rate = _every_bin(counts.of_draws(slice(first, first + batch)), least_rows)
        if trend == "any":
            rate[:] = 0  # then every step counts as one up
        # A step down in the rate is a step up in its negative, so one rule serves both directions.
        height = np.stack([rate, -rate], axis=2)
        solved.append(_trace_back(_best_paths(iv, height, max_bins), height, np.array(SHAPES[trend])))
    return np.concatenate(solved)


def _every_bin(counts: Counts, least_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """IV and positive rate by [start, end, draw]. A bin that is too small has an IV of minus infinity."""
    rows, positives = (np.maximum(run.T - run.T[:, None], 0) for run in (counts.rows, counts.positives))
    allowed = rows >= least_rows
    allowed[0, -1] = True
    iv = woe_and_iv(rows - positives, positives, counts.totals)[1]
    # The small charge on each bin settles a tie in favour of fewer.
    return np.where(allowed, iv - NEGLIGIBLE, -np.inf), positives / np.maximum(rows, 1)


def _best_paths(iv: np.ndarray, height: np.ndarray, max_bins: int) -> np.ndarray:
    """The greatest IV by [last bin's start, its end, direction, draw, earlier bins, may have turned]."""
    best = np.full((*height.shape, max_bins, 2), -np.inf)
    best[0, :, :, :, 0] = iv[0, :, None, :, None]
    direction, draw = np.ogrid[:2, : iv.shape[2]]
    for cut in range(1, len(iv) - 1):
        before, after = height[:cut, cut], height[cut, cut + 1 :]
        best_so_far = np.full((cut + 1, *best.shape[2:]), -np.inf)
        np.maximum.accumulate(best[before.argsort(axis=0), cut, direction, draw], out=best_so_far[1:])
        lower_bins = (before[:, None] <= after).sum(axis=0)
        extended = best[cut, cut + 1 :]
        extended[..., 1:, :] = best_so_far[lower_bins, direction, draw, :-1]
        extended += iv[cut, cut + 1 :, None, :, None, None]
        # A straight path may turn here, and go on in the other direction.
        np.maximum(extended[..., 1], extended[:, ::-1, ..., 0], out=extended[..., 1])
    return best


def _trace_back(best: np.ndarray, height: np.ndarray, weights: np.ndarray) -> Bounds:
    cells, draws, max_bins = len(best) - 1, best.shape[3], best.shape[4]
    whole = best[:, cells].transpose(2, 4, 1, 3, 0)  # [draw, turned, direction, earlier bins, start]
    weights = weights.T[:, :, None, None]
    worth = np.multiply(whole, weights, out=np.full(whole.shape, -np.inf), where=weights > 0)
    winner = worth.reshape(draws, -1).argmax(axis=1)
    turned, direction, earlier, start = np.unravel_index(winner, worth.shape[1:])
    draw, end = np.arange(draws), np.full(draws, cells)
    bounds = [end, start]
    for _ in range(max_bins - 1):
        paths = best[start, end, :, draw, earlier]
        turns_here = (turned == 1) & (paths[draw, direction, 1] == paths[draw, 1 - direction, 0])
        direction, turned, earlier = direction ^ turns_here, turned ^ turns_here, np.maximum(earlier - 1, 0)
        lower = height[:, start, direction, draw] <= height[start, end, direction, draw]
        previous = np.where(lower, best[:, start, direction, draw, earlier, turned], -np.inf)
        start, end = previous.argmax(axis=0), start
        bounds.append(start)
    return np.column_stack(bounds[::-1])
