en:
  title: "Look-ahead in the files"
  sentence: "{found} of {checks} checks on the files found something. No replay can see look-ahead that is already in a file."
  empty: "No feature predicts the label suspiciously well on its own. The other checks need a panel of entities and dates, or a join."
zh:
  title: "文件自带的前视信息"
  sentence: "对文件的 {checks} 项检查中，{found} 项有所发现。文件里已有的前视信息，任何回放都看不出来。"
  empty: "没有哪个特征单独就能异常准确地预测标签。其余检查需要带主体和日期的面板，或关联表。"
