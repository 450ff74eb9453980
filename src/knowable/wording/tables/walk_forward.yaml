en:
  title: "Date by date"
  sentence: "The configured model, refitted for each of {dates} dates from what was known by then, has an AUC from {low:.3f} to {high:.3f}, and beats chance on {above} of them."
  absent: "No walk-forward, as the rows have no dates."
  empty: "No date has 50 rows of each class to fit on."
zh:
  title: "逐期滚动检验"
  sentence: "对 {dates} 个日期分别只用当时已知的数据重新拟合配置中的模型，AUC 介于 {low:.3f} 与 {high:.3f} 之间，其中 {above} 期高于随机水平。"
  absent: "数据没有日期，因此没有逐期滚动检验。"
  empty: "没有哪个日期拥有每类 50 行可供拟合的样本。"
