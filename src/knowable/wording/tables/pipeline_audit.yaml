en:
  title: "Pipeline"
  sentence: "Fitted on {train_rows:,} rows, the pipeline turns the holdout's {holdout_rows:,} rows into a {layout} matrix of {columns:,} column(s)."
  caution: "A pipeline protects only what is inside it. A feature computed beforehand can still leak."
zh:
  title: "流水线"
  sentence: "流水线在 {train_rows:,} 行上拟合，把留出集的 {holdout_rows:,} 行变成 {columns:,} 列的矩阵（存储方式：{layout}）。"
  caution: "流水线只保护它内部的步骤，事先算好的特征仍可能泄漏。"
