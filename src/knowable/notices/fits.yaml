# Fits
no_feature:
  en: In some fit no feature was usable, or passed the screening. It predicts its base rate.
  zh: 某次拟合中没有可用或通过筛选的特征，该次拟合只预测正例比例。
logistic_unconverged:
  en: A logistic fit did not converge. Lower model.C.
  zh: 某次逻辑回归未收敛。请调低 model.C。
ica_unconverged:
  en: In some fit ICA did not converge, so its components are uncorrelated and no more. Lower model.components, or use pca.
  zh: 某次拟合中 ICA 未收敛，所得成分仅是互不相关。请调低 model.components，或改用 pca。
over_budget:
  en: One fit needs more memory than resources allows, so even one at a time may fail.
  zh: 单次拟合所需的内存超过 resources 的限额，即使逐个运行也可能失败。

# For the terminal. The report words an audit's findings itself.
audited:
  en: "{finding}"
  zh: "{finding}"
no_factor_selected:
  en: "No factor is selected before {date:%Y-%m-%d}, so that fit gives every row the same score."
  zh: "{date:%Y-%m-%d} 之前没有因子入选，该次拟合对所有行给出相同的得分。"
empty_factors:
  en: "These factors have no IC on any training date, as they are missing or constant: {names}."
  zh: "以下因子缺失或为常数，在所有训练日期上都没有 IC：{names}。"
