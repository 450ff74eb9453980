en:
  title: "Loadings"
  sentence: "The first component's largest loading is {max[PC1]:.3f}, on {top[PC1][feature]}."
zh:
  title: "载荷"
  sentence: "第一主成分的最大载荷为 {max[PC1]:.3f}，来自 {top[PC1][feature]}。"
