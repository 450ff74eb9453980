en:
  title: "Scores on the holdout"
  sentence: "The chosen model has a ROC AUC of {roc_auc:.3f}, where chance has 0.5, and a PR-AUC of {pr_auc:.3f}, where chance has {base_rate:.3f}."
  threshold: "With a miss costing {false_negative:g} and a false alarm {false_positive:g}, the folds set the threshold at {threshold:.3f}. It finds {recall:.1%} of the positives, and {precision:.1%} of the rows that it flags are positive."
  none_flagged: "With a miss costing {false_negative:g} and a false alarm {false_positive:g}, the folds set the threshold at {threshold:.3f}, and no holdout row reaches it."
  caution_weak: "A PR-AUC near the base rate means a weak signal, not a need for a larger grid."
  caution_accuracy: "Accuracy misleads when positives are rare, as flagging nothing already scores well. That is why it is not shown."
zh:
  title: "留出集得分"
  sentence: "所选模型的 ROC AUC 为 {roc_auc:.3f}（随机水平 0.5），PR-AUC 为 {pr_auc:.3f}（随机水平 {base_rate:.3f}）。"
  threshold: "按漏报代价 {false_negative:g}、误报代价 {false_positive:g}，各折确定的阈值为 {threshold:.3f}；此时召回率为 {recall:.1%}，精确率为 {precision:.1%}。"
  none_flagged: "按漏报代价 {false_negative:g}、误报代价 {false_positive:g}，各折确定的阈值为 {threshold:.3f}，留出集中没有任何一行达到它。"
  caution_weak: "PR-AUC 接近正例比例，说明信号很弱，而不是参数网格不够大。"
  caution_accuracy: "正例稀少时准确率会误导人，因为全部判为负例也能得高分，所以这里不列出它。"
