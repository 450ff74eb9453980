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
  en: "universe: no row has {value!r} in column {column!r}. {suggestion}"
  zh: "universe：{column!r} 列中没有 {value!r}。{suggestion}"
did_you_mean:
  en: "Did you mean {name!r}?"
  zh: "是否应为 {name!r}？"
choose_from:
  en: "Choose from {names}."
  zh: "可选的值有 {names}。"
sampled_for_python:
  en: >-
    The python feature {name!r} was given one row a {frequency}, not each of the file's rows, so its windows count
    {frequency}s. To give it every date, set before_sampling: true.
  zh: "python 特征 {name!r} 得到的是每期（{frequency}）一行，而不是文件中的每一行，其窗口也按期计数。如需逐日数据，请设置 before_sampling: true。"
finer_join:
  en: >-
    {name!r} sees {column!r} only on the panel's dates, and {file} has many more rows than those. To use them all,
    list that file under events.
  zh: "{name!r} 只能看到 {column!r} 在面板各日期的值，而 {file} 的记录要密得多。如需用到全部记录，请把该文件列入 events。"
change_across_zero:
  en: "{name!r}: in {rows:,} row(s) {column!r} was negative at either end, so the change has no plain meaning."
  zh: "{name!r}：有 {rows:,} 行的 {column!r} 在期初或期末为负，其变化率没有通常的含义。"
kept_repeats:
  en: "{file}: {rows:,} row(s) share their ({entity}, {date}) with another, such as {example}. All are kept."
  zh: "{file}：有 {rows:,} 行的 ({entity}, {date}) 与其他行相同，如 {example}；这些行均已保留。"
undeclared_input:
  en: "The feature {name!r} reads {file}. Say so with inputs: [{file}]."
  zh: "特征 {name!r} 读取了 {file}，请用 inputs: [{file}] 声明。"
numbered_groups:
  en: >-
    neutralise takes {column!r} as a quantity, though it has only {count} whole values. If they are codes, neutralise
    on a text copy: {{name: group, op: fill, of: {column}, value: unknown}}.
  zh: "neutralise 把 {column!r} 当作数值，但它只有 {count} 个整数取值。若它是行业等代码，请改用其文本副本：{{name: group, op: fill, of: {column}, value: unknown}}。"
