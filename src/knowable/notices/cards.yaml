# Frozen cards, and the score in use
reversed_benchmark:
  en: "The benchmark {column!r} ranks the holdout backwards, with an AUC of {auc:.3f}. Check scorecard.benchmark.higher."
  zh: "基准分数 {column!r} 在留出集上的排序是反的，AUC 只有 {auc:.3f}。请检查 scorecard.benchmark.higher。"
frozen_leak:
  en: "The replay found a leak in {names}, and the card has it too."
  zh: "回放发现 {names} 存在数据泄漏，这张评分卡同样如此。"
unseen_values:
  en: "{rows:,} row(s) have a value of {feature!r} that has no bin in training, and get the points of unseen."
  zh: "有 {rows:,} 行的 {feature!r} 取值在训练时没有对应的分箱，按“未见过的值”计分。"
unscored_rows:
  en: "{rows:,} row(s) are outside the study's universe, and have no score."
  zh: "有 {rows:,} 行不在研究范围内，没有分数。"
before_the_card:
  en: "{rows:,} rows are dated before {date:%Y-%m-%d}, the card's decision date. It may have been fitted on them, so their periods flatter it. To leave them out, set universe.start."
  zh: "有 {rows:,} 行早于评分卡的决策日 {date:%Y-%m-%d}，可能参与过建模，这些时段的表现会偏乐观。如需排除，请设置 universe.start。"
one_later_class:
  en: "All {rows:,} labelled rows have the label {label}, so the card's ranking cannot be judged. Check the label's settings."
  zh: "{rows:,} 个已有标签的行全部为 {label}，无法评价评分卡的区分能力。请检查 label 的设置。"
unweighted_monitor:
  en: "The card was fitted with the weights {column!r}, and these rows have none. If they are a sample too, set panel.weight."
  zh: "评分卡拟合时使用了权重 {column!r}，而这些行没有权重。若它们也是抽样得到的，请设置 panel.weight。"
