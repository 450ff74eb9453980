# Which of these factors rank next week's returns, after costs, and after allowing for the others?
# Every setting is in config/README.md. Paths are relative to the study's folder.

# The market is simulated, and its first three factors are planted. For your own bars, change the path and remove this line.
simulate: {kind: daily, entities: 300, signal: 0.02}

panel: {path: results/simulated/daily.parquet, entity: code, date: date}

universe:
  where: trading == 1 and ts_count(close, 60) >= 50

features:
  formulas:
    _adj: adjustment(close, preclose)   # a leading underscore makes a helper
    _close: close * _adj
    _return: change(_close, 1)
    reversal: -change(_close, 5)
    book_to_price: 1 / pb
    quiet: -ts_mean(turnover, 20)
    volatility: ts_std(_return, 20)
    skew: ts_skew(lag(_return, 10), 60)
    range: ts_mean((high - low) / close, 10)
    price_volume: -1 * correlation(rank(open), rank(volume), 10)   # as in the 101 Alphas
    volume_swing: Std($volume, 20) / Mean($volume, 20)             # as in Qlib

label:
  kind: return
  price: open * _adj
  horizon: 5
  horizons: [1, 5, 10, 20]
  exit_wait: 5
  can_enter: trading == 1 and open < preclose * 1.095   # nobody sells at the upper limit
  can_exit: trading == 1 and open > preclose * 0.905
  cost: 0.001

split: {holdout_start: 2025-01-01}
