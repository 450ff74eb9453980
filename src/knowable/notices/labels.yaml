# Labels
absent_outcome:
  en: "label.{key}: no row of {file} has {value!r} in column {column!r}. {suggestion}"
  zh: "label.{key}：{file} 的 {column!r} 列中没有 {value!r}。{suggestion}"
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
