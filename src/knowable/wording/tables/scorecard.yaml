en:
  title: "Scorecard"
  sentence: "Scores run from {low:.0f} to {high:.0f}, and higher is safer: {points:g} means {odds:g} negatives to one positive, and each {double:g} more doubles that. {feature} moves a score most, by up to {spread:.0f} points."
  absent: "No scorecard or score bands, as they take a logistic model with encoding: woe."
  empty: "There is no scorecard. Either the search chose a model that is not logistic on WOE, or no feature passed the screening."
zh:
  title: "评分卡"
  sentence: "分数介于 {low:.0f} 与 {high:.0f} 之间，越高越安全：{points:g} 分对应好坏比 {odds:g} 比 1，每增加 {double:g} 分好坏比翻倍。影响最大的是 {feature}，最多相差 {spread:.0f} 分。"
  absent: "评分卡和分数段需要 encoding: woe 的逻辑回归，因此这里没有。"
  empty: "没有评分卡：搜索选中的不是基于 WOE 的逻辑回归，或者没有特征通过筛选。"
