# Bins and scorecards
contradicted_trend:
  en: >-
    {feature!r} is left in one bin: its trend is set to {trend}, and its positive rate runs the other way. Check
    the trend, or set it to auto.
  zh: "{feature!r} 只分出一箱：其趋势设为 {trend}，而正例比例的走向相反。请检查 trend，或设为 auto。"
wrong_sign:
  en: >-
    The coefficient of {feature!r} is {coefficient:.3g}, against its WOE: its riskier bins get more points. It may
    be weak, or overlap another feature. Consider dropping it.
  zh: "{feature!r} 的系数为 {coefficient:.3g}，与其 WOE 方向相反：风险越高的箱得分反而越高。它可能太弱，或与其他特征重叠，可考虑剔除。"
small_bins:
  en: "The points of these bins rest on under {rows} training rows, and may be far off: {names}. Check them before you deploy."
  zh: "以下分箱的训练样本不足 {rows} 行，分值可能偏差很大：{names}。上线前请核查。"
no_scorecard_for_the_model:
  en: "There is no scorecard: the model that won the search is not a logistic one on WOE."
  zh: "没有评分卡：搜索选出的模型不是基于 WOE 的逻辑回归。"
no_scorecard_without_features:
  en: "There is no scorecard: no feature passed screening. The table feature_screening says why."
  zh: "没有评分卡：没有特征通过筛选，原因见 feature_screening 表。"
