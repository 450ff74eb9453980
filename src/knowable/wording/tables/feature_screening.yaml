en:
  title: "Screening"
  sentence: "{passed} of {total} features pass. The strongest is {feature}, with an IV of {iv:.3f}, where shuffled labels reach {noise_iv:.3f}."
  suspicious: "An IV over 0.5 is rare in honest data, so check when these were recorded: {features}."
  screening_unused: "The model uses every feature regardless; model.select: screened would apply this screening."
zh:
  title: "筛选结果"
  sentence: "{total} 个特征中有 {passed} 个通过筛选。最强的是 {feature}，IV 为 {iv:.3f}，而打乱标签后可达 {noise_iv:.3f}。"
  suspicious: "正常数据中 IV 很少超过 0.5，请核实以下特征的记录时间：{features}。"
  screening_unused: "模型仍使用全部特征；设置 model.select: screened 才会采用这一筛选。"
