en:
  title: "Score bands"
  one_band: "The holdout falls in one band, so the score does not tell its rows apart."
  sentence: "On the holdout, {riskiest:.1%} of the riskiest band is positive, against {safest:.1%} of the safest. The bands' PSI against training is {psi:.3f}."
zh:
  title: "分数段"
  one_band: "留出集全部落在同一个分数段，分数无法区分各行。"
  sentence: "在留出集上，风险最高一段的正例比例为 {riskiest:.1%}，最低一段为 {safest:.1%}；各段相对于训练集的 PSI 为 {psi:.3f}。"
