en:
  title: "Scaling"
  sentence: "In {outside} of {total} features the holdout leaves the training range. Its largest value, in {feature}, has a z-score of {zscore:,.1f} before clipping."
  constant: "Constant in training, and so scaled to 0: {features}."
  caution_minmax: "Min-max values can leave [0, 1] later, since the range is that of the training rows."
zh:
  title: "标准化与归一化"
  sentence: "{total} 个特征中，有 {outside} 个在留出集上超出了训练集的范围。最大值出现在 {feature}，缩尾前的 z 分数为 {zscore:,.1f}。"
  constant: "以下特征在训练集中为常数，缩放后为 0：{features}。"
  caution_minmax: "归一化的范围取自训练集，之后的值可能超出 [0, 1]。"
