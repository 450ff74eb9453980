en:
  title: "Bins and weight of evidence"
  sentence: "There are {bins:,} bin(s) in {features} feature(s). A positive WOE means more positives than usual: it reaches {woe:.2f} in a bin of {feature}, where {positive_rate:.1%} of the rows are positive."
  caution: "Bins lose information, and values near a cut jump from one WOE to the next."
zh:
  title: "分箱与证据权重"
  sentence: "{features} 个特征共分为 {bins:,} 箱。WOE 为正表示正例偏多：{feature} 的一个箱达到 {woe:.2f}，箱内正例占 {positive_rate:.1%}。"
  caution: "分箱会损失信息，切点附近的值会从一个 WOE 跳到另一个。"
