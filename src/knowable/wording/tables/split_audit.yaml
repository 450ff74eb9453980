en:
  title: "Training set and holdout"
  sentence: "Training has {train[rows]:,} rows, dated {train[first_feature_date]} to {train[last_feature_date]}. The holdout has {holdout[rows]:,}, from {holdout[first_feature_date]}. Between them {train[purged]:,} rows are purged, as their labels were not yet known."
  undated: "The rows have no dates, so they were split at random: {train[rows]:,} to train on and {holdout[rows]:,} held out, of which {holdout[positive_rate]:.1%} are positive. That says nothing about later periods."
  holdout: "The chosen model has a ROC AUC of {roc_auc:.3f}, where chance has 0.5, and a PR-AUC of {pr_auc:.3f}, where chance has {base_rate:.3f}."
  weighted: "Each row counts by its {column}: every rate, share and score in this report is weighted, and only the counts of rows are not."
zh:
  title: "训练集与留出集"
  sentence: "训练集有 {train[rows]:,} 行，日期自 {train[first_feature_date]} 至 {train[last_feature_date]}；留出集有 {holdout[rows]:,} 行，始于 {holdout[first_feature_date]}。其间有 {train[purged]:,} 行因标签当时尚不可得而被清除。"
  undated: "数据没有日期，因此随机划分：{train[rows]:,} 行用于训练，{holdout[rows]:,} 行留出，其中正例占 {holdout[positive_rate]:.1%}。这不能说明模型在以后的表现。"
  holdout: "所选模型的 ROC AUC 为 {roc_auc:.3f}（随机水平 0.5），PR-AUC 为 {pr_auc:.3f}（随机水平 {base_rate:.3f}）。"
  weighted: "各行按 {column} 加权：本报告中的比例、占比和得分均已加权，只有行数不加权。"
