# Reading
ambiguous_encoding:
  en: "{file} is valid both as UTF-8 and as GBK, and is read as UTF-8. If its names look garbled, set encoding to gbk."
  zh: "{file} 按 UTF-8 和 GBK 都能解码，已按 UTF-8 读取。若出现乱码，请把 encoding 设为 gbk。"
description_row:
  en: "{file}, row {row} ({start}) is left out as a description of the columns."
  zh: "{file} 第 {row} 行（{start}）是对各列的说明，未读入。"
totals_row:
  en: "{file}, row {row} ({start}) is left out as a row of totals."
  zh: "{file} 第 {row} 行（{start}）是合计行，未读入。"
repeated_columns:
  en: "{file}: columns that share a name are left out: {names}."
  zh: "{file}：以下重名的列未读入：{names}。"

# Joins and the universe
incomplete_key:
  en: "{file}: {rows:,} row(s) are not joined, as their key ({names}) is incomplete."
  zh: "{file}：{rows:,} 行的键（{names}）不完整，未参与关联。"
unmatched:
  en: "{rows:,} row(s) of {panel} have no match in {file}, such as {example!r}; their joined columns are missing. {cause}"
  zh: "{panel} 有 {rows:,} 行在 {file} 中没有匹配，如 {example!r}；这些行的关联列为缺失值。{cause}"
split_ids:
  en: "{file}: {cause} They count as two entities; if one, spell them alike."
  zh: "{file}：{cause}它们被当作两个主体；若是同一个，请统一写法。"
ids_differ_in_case:
  en: "{count:,} id(s) look alike, as {one!r} and {other!r} do, but their letter case differs."
  zh: "{count:,} 个代码看似相同，如 {one!r} 与 {other!r}，但大小写不同。"
ids_differ_in_zeros:
  en: "{count:,} id(s) look alike, as {one!r} and {other!r} do, but one has lost its leading zeros."
  zh: "{count:,} 个代码看似相同，如 {one!r} 与 {other!r}，但其中一个丢了前导零。"
ids_differ_in_exchange:
  en: "{count:,} id(s) look alike, as {one!r} and {other!r} do, but their exchange suffix or prefix differs."
  zh: "{count:,} 个代码看似相同，如 {one!r} 与 {other!r}，但交易所前缀或后缀不同。"
absent_from_universe:
  en: "universe: no row has {value!r} in column {column!r}. {advice}"
  zh: "universe：{column!r} 列中没有 {value!r}。{advice}"
did_you_mean:
  en: "Did you mean {name!r}?"
  zh: "是否应为 {name!r}？"
choose_from:
  en: "Choose from {names}."
  zh: "可选的值有 {names}。"

# Labels
absent_outcome:
  en: "label.{key}: no row of {file} has {value!r} in column {column!r}. {advice}"
  zh: "label.{key}：{file} 的 {column!r} 列中没有 {value!r}。{advice}"
undated_outcome:
  en: "{rows:,} row(s) have no label, as their {column!r} is empty."
  zh: "{rows:,} 行的 {column!r} 为空，因此没有标签。"
undated_target:
  en: "{rows:,} row(s) have no label, as their target's {column!r} is empty."
  zh: "{rows:,} 行的目标期 {column!r} 为空，因此没有标签。"
unripe_outcome:
  en: >-
    {rows:,} row(s) have an outcome window that ends after {last:%Y-%m-%d}, the last date in {names}, and may be
    counted negative too soon. Set label.observed_until to the date of the extract.
  zh: "{rows:,} 行的表现期在 {last:%Y-%m-%d}（{names} 中的最后日期）之后才结束，可能被过早记为负例。请把 label.observed_until 设为数据的提取日期。"
split_period:
  en: >-
    The rows of {month:%Y-%m} have different dates, and each date is ranked by itself. Set panel.frequency to
    give a period one date.
  zh: "{month:%Y-%m} 各行的日期不一，每个日期会单独排名。设置 panel.frequency 可让每期只有一个日期。"

# Bins and scorecards
contradicted_trend:
  en: >-
    {feature!r} is left in one bin: its trend is set to {trend}, and its positive rate runs the other way. Check
    the trend, or set it to auto.
  zh: "{feature!r} 只分出一箱：其趋势设为 {trend}，而正例比例的走向相反。请检查 trend，或设为 auto。"
wrong_sign:
  en: >-
    The coefficient of {feature!r} is {coefficient:.3g}, against its WOE: its riskier bins get more points. It may
    be weak, or overlap another feature. Consider dropping it.
  zh: "{feature!r} 的系数为 {coefficient:.3g}，与其 WOE 方向相反：风险越高的箱得分反而越高。它可能太弱，或与其他特征重叠，可考虑剔除。"
small_bins:
  en: "The points of these bins rest on under {rows} training rows, and may be far off: {names}. Check them before you deploy."
  zh: "以下分箱的训练样本不足 {rows} 行，分值可能偏差很大：{names}。上线前请核查。"
no_scorecard_for_the_model:
  en: "There is no scorecard: the model that won the search is not a logistic one on WOE."
  zh: "没有评分卡：搜索选出的模型不是基于 WOE 的逻辑回归。"
no_scorecard_without_features:
  en: "There is no scorecard: no feature passed screening. The table feature_screening says why."
  zh: "没有评分卡：没有特征通过筛选，原因见 feature_screening 表。"

# Fits
no_feature:
  en: In some fit no feature was usable, or passed the screening. It predicts its base rate.
  zh: 某次拟合中没有可用或通过筛选的特征，该次拟合只预测正例比例。
logistic_unconverged:
  en: A logistic fit did not converge. Lower model.C.
  zh: 某次逻辑回归未收敛。请调低 model.C。
ica_unconverged:
  en: In some fit ICA did not converge, so its components are uncorrelated and no more. Lower model.components, or use pca.
  zh: 某次拟合中 ICA 未收敛，所得成分仅是互不相关。请调低 model.components，或改用 pca。
over_budget:
  en: One fit needs more memory than resources allows, so even one at a time may fail.
  zh: 单次拟合所需的内存超过 resources 的限额，即使逐个运行也可能失败。

# For the terminal. The report words an audit's findings itself.
audited:
  en: "{finding}"
  zh: "{finding}"
