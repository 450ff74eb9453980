# Can valuations tell which Yangtze Delta companies will have the largest rise in market cap next quarter?
# Every setting is in config/README.md. Paths are relative to the study's folder.

# The market is simulated, with a planted signal far stronger than a real one: a low PB and a high dividend yield pay.
# If you own the real Ricequant files, change the two paths and remove this line.
simulate: {kind: market, entities: 3000, signal: 0.25}

panel:
  path: results/simulated/valuation_factors_quarterly_15_years.h5
  key: valuation_factors
  entity: order_book_id
  date: date

joins:
  - path: results/simulated/stock_basic_data.h5
    key: stock_basic_info

universe:
  start: 2021-01-01
  keep:
    - {column: province, values: [上海市, 江苏省, 浙江省, 安徽省]}

features:
  derived:
    - {name: log_market_cap, op: log, of: market_cap}
    - {name: industry, op: fill, of: citics_2019_l1_name, value: 未知行业}
  numeric: [pe_ratio_ttm, pb_ratio_lf, ps_ratio_ttm, dividend_yield_ttm, log_market_cap]
  categorical: [industry, province]

label: {kind: top_quantile, column: market_cap, horizon_months: 3, quantile: 0.8}

split: {holdout_start: 2025-01-01}

transforms: {audit_rows: complete}
