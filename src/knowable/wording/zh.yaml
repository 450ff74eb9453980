comma: "、"
space: ""
and_more: "{listed} 等（另有 {count} 个）"
missing: 缺失
holdout_scores: "留出集：ROC AUC {roc_auc:.4f}，PR-AUC {pr_auc:.4f}，正例比例 {base_rate:.4f}。"
looks: "该留出集已被查看 {looks} 次。"
verdict:
  signal: "结论：存在信号。逐期重新拟合后，模型的 AUC 平均为 {roc_auc:.3f}；按 {blocks:.0f} 个时间块计算的 95% 区间为 {low:.3f} 至 {high:.3f}，高于随机水平。"
  no_evidence: "结论：没有证据表明存在信号。逐期重新拟合后，模型的 AUC 平均为 {roc_auc:.3f}；按 {blocks:.0f} 个时间块计算的 95% 区间为 {low:.3f} 至 {high:.3f}，并未整体高于随机水平（0.5）。"
  too_few_dates: "结论：日期太少，无法区分能力与运气。已评分的日期只能组成 {blocks:.0f} 个与预测期等长的时间块，而至少需要三个。请补充历史数据，或缩短预测期。"
  signal_undated: "结论：在随机划分的样本上存在信号。留出集的 AUC 为 {roc_auc:.3f}，95% 区间为 {low:.3f} 至 {high:.3f}，高于随机水平。数据没有日期，无从得知信号能否持续。"
  no_evidence_undated: "结论：在随机划分的样本上没有证据表明存在信号。留出集的 AUC 为 {roc_auc:.3f}，95% 区间为 {low:.3f} 至 {high:.3f}，并未整体高于随机水平（0.5）。"
check:
  none: 未发现。
  before_listing: "有 {rows:,} 行的日期早于其 {subject}，已剔除。这些值只可能由之后的数据回填而来，请向数据商确认其他缺口是否也被回填。"
  repeats_next_row: "{subject} 中有 {rows:,} 行在所用的全部数值列上与该主体的下一行相同，可能是停牌，也可能是用之后的值回填（bfill）。请抽查几行，并将复制来的值置空；上市前的记录只需设置 universe.listed_from。"
  static_attribute: "{subject} 来自不带日期的关联表，{rows:,} 行用到的可能是今天的值，而非当时的值。若它会随时间变化，请用 known_from 关联其历史记录。"
  survivors_only: "{subject} 中的 {rows:,} 个主体无一退出。若其间有退市或注销，则文件只含幸存者，各项得分都会偏高；请连同它们一起重新导出。"
  near_label: "仅凭 {subject}，在 {rows:,} 行训练样本上的 AUC 就达到 {auc:.3f}。它很可能是在结果发生之后才记录的；除非确定当时已知，否则请删除。"
  published_later: "{subject} 被用作特征，但有 {rows:,} 行的 {known_from} 晚于该行日期。请改为通过带 known_from 的关联表取得该特征。"
  unmatched_rows: "有 {rows:,} 行在 {subject} 中找不到对应记录，其关联列为缺失。请确认该文件也包含已退市的主体。"
leaks_stop: 回放发现了数据泄漏。
leaks_mend: "各日期的结果见 results/tables/leak_audit.csv。如仍要继续，请设置 leaks: warn。"
finding:
  leak: "{subject} 用到了未来信息：把数据截至 {decision_date} 后，{rows_compared:,} 个值中有 {rows_changed:,} 个改变。例如 {entity} 在 {date} 的值为 {real}，而按当时已知的数据应为 {replayed}。"
  later_row: 可能的原因：取用了之后某行的值，如负向平移、用之后的值回填（bfill）或居中窗口。
  later_window: 可能的原因：窗口或统计量越过了该行的日期，如居中窗口。
  whole_sample: 可能的原因：统计量用到了所有日期，如全样本标准化或按类别求均值。
  labels: 可能的原因：用到了当时尚不可得的标签或结果。
  features: 可能的原因：模型用到了泄漏的特征。
  mend: "请修改 {function}。"
  random: "{subject} 在相同数据上两次计算的结果不同。它是随机的，回放无法检验；请按主体和日期固定随机种子。"
  untested: "{subject} 在各决策日都没有可比较的行，因此未经检验。"

tag: zh-CN
stale: 本报告已过期：之后的一次运行失败或未生成报告，请重新运行。
affirm: 是
deny: 否
simulated: 模拟数据
leaks_lead: 回放发现了数据泄漏，以下得分均不可信
alarms: 采信得分之前，请先核实
notices: 数据的局限
warnings: 运行中的警告
on_holdout: "{metric}（留出集）"
looks_term: 留出集查看次数
more_figures: "其余 {count} 个特征"
all_rows: "全部 {total:,} 行"
some_rows: "共 {total:,} 行，此处为前 {shown:,} 行；完整内容见 CSV"
question:
  values: "{first} 等"
  many: "这 {count} 个特征"
  top_quantile: "{features}能否预测未来 {horizon_months} 个月谁的 {column} 增幅位居前 {share}？"
  outcome: "{features}能否预测 {column} 是否为 {values}？"
  outcome_within: "{features}能否预测 {column} 是否会在 {horizon_months} 个月内成为 {values}？"
  federated: "对方的特征对 {column} 有多强的预测力？"
section:
  summary: 概要
  data: 数据
  splits: 样本划分
  transforms: 特征变换
  features: 特征筛选
  model: 模型
  holdout: 留出集
  federated: 对方特征
  other: 其他表格
  reproduce: 复现
change:
  title: 与上次运行相比
  first: 这是本研究的第一次运行。
  nothing: 设置、输入文件、代码和依赖库均未改变。
  inputs: "输入文件有变：{names}。"
  code: "代码有变：{names}。"
  libraries: "依赖库有变：{names}。"
  scores: "留出集 ROC AUC {old[roc_auc]:.4f} → {new[roc_auc]:.4f}，PR-AUC {old[pr_auc]:.4f} → {new[pr_auc]:.4f}。"
reproduce:
  how: "这是第 {run} 次运行，完成于 {time}。如需复现，请将下面的配置存为 config/config.yaml，备好相同的输入文件，再执行“knowable run”。"
  config: 配置（已补全所有默认值）
  inputs: "输入文件及其 SHA-256（{count} 个）"
  libraries: 版本
table:
  horizon_audit: 当期与未来的配对
  data_audit: 文件自带的前视信息
  leak_audit: 按各决策日回放
  split_audit: 训练集与留出集
  time_fold_audit: 剔除重叠后的时序交叉验证
  oof_fold_audit: 折外编码所用的折
  groupkfold_audit: 对照：GroupKFold
  winsor_audit: 缩尾
  winsor_sensitivity: 缩尾比例是否重要？
  scaling_audit: 标准化与归一化
  encoding_comparison: 目标编码：折外与全样本
  pca_variance: 主成分
  pca_loadings: 载荷
  pca_stability: 主成分的稳定性
  feature_screening: 筛选结果
  woe_bins: 分箱与证据权重
  woe_stability: 趋势在之后是否成立？
  feature_correlation: 相关性
  binning_comparison: 分箱方法比较
  grid_search: 参数搜索
  class_weights: 类别权重
  pipeline_audit: 流水线
  fitted_state: 流水线学到了什么
  sparse_memory: 矩阵占用的内存
  parallel_timing: 串行与并行
  resource_plan: 内存与并行数
  holdout: 留出集得分
  walk_forward: 逐期滚动检验
  verdict: 结论
  scorecard: 评分卡
  score_bands: 分数段
  federated_iv: 信息值
  federated_bins: 分箱与证据权重
  federated_pearson: 双方特征的相关性
reading:
  horizon_audit: "有后续记录的 {candidates:,} 行中，{kept:,} 行得到了标签；其余 {excluded:,} 行因间隔不等于预测期或数值缺失而被排除。"
  data_audit: "对文件的 {checks} 项检查中，{found} 项有所发现。文件里已有的前视信息，任何回放都看不出来。"
  leak_audit: "在 {dates} 个决策日上，分别只用当时已知的数据重做了整个研究；所比较的 {values:,} 个值均未改变。"
  leak_audit_found: "在 {dates} 个决策日上，分别只用当时已知的数据重做了整个研究。以下各项发生了改变，说明用到了未来信息：{subjects}。"
  split_audit: "训练集有 {train[rows]:,} 行，日期自 {train[first_feature_date]} 至 {train[last_feature_date]}；留出集有 {holdout[rows]:,} 行，始于 {holdout[first_feature_date]}。其间有 {train[purged]:,} 行因标签当时尚不可得而被清除。"
  split_audit_undated: "数据没有日期，因此随机划分：{train[rows]:,} 行用于训练，{holdout[rows]:,} 行留出，其中正例占 {holdout[positive_rate]:.1%}。这不能说明模型在以后的表现。"
  time_fold_audit: "{folds} 个折各用 {least:,} 至 {most:,} 行拟合，共清除 {purged:,} 行。独立复核发现，拟合样本中当时不可得的有 {illegal} 行。"
  oof_fold_audit: "{validation_rows:,} 行只用更早的标签编码；独立复核发现，提前使用的标签有 {illegal_labels} 个。"
  complete_rows: 本表以及 GroupKFold、各项变换和类别权重的审计，只使用数值特征齐全的行。
  groupkfold_audit: "同时出现在一个折两侧的主体有 {overlap} 个。但最多有 {later:,} 行拟合样本的日期不早于被预测的第一行，所以这里的模型都不使用这种划分。"
  winsor_audit: "上下界取自训练集。留出集中被缩尾最多的是 {feature}，占 {holdout_clipped:.1%}，训练集中为 {train_clipped:.1%}。"
  winsor_sensitivity: "从不缩尾到大幅缩尾，各折的平均 AUC 都在 {low:.4f} 与 {high:.4f} 之间。"
  winsor_idle: "WOE 模型按未缩尾的值分箱，因此无论缩尾多少，各折的平均 AUC 都是 {low:.4f}。"
  scaling_audit: "{total} 个特征中，有 {outside} 个在留出集上超出了训练集的范围。最大值出现在 {feature}，缩尾前的 z 分数为 {zscore:,.1f}。"
  constant: "以下特征在训练集中为常数，缩放后为 0：{features}。"
  encoding_comparison: "全样本编码会看到本行自己的标签；若采用它，每行的编码平均偏移 {mean:.4f}，其中 {feature} 的“{category}”偏移 {mean_abs_difference:.4f}。"
  pca_variance: "{total} 个主成分中，前 {needed} 个即可解释 {goal:.0%} 的方差，第一主成分占 {first:.1%}。"
  pca_loadings: "第一主成分的最大载荷为 {PC1:.3f}，来自 {feature}。"
  pca_stability: "在各折上重新拟合后，第一主成分与最终结果的一致度不低于 {first:.3f}；在达到方差目标所需的主成分中，最不稳定的是 {component}，为 {agreement:.3f}。"
  feature_screening: "{total} 个特征中有 {passed} 个通过筛选。最强的是 {feature}，IV 为 {iv:.3f}，而打乱标签后可达 {noise_iv:.3f}。"
  suspicious: "正常数据中 IV 很少超过 0.5，请核实以下特征的记录时间：{features}。"
  screening_unused: "模型仍使用全部特征；设置 model.select: screened 才会采用这一筛选。"
  woe_bins: "{features} 个特征共分为 {bins:,} 箱。WOE 为正表示正例偏多：{feature} 的一个箱达到 {woe:.2f}，箱内正例占 {positive_rate:.1%}。"
  woe_stability: "在各折和留出集上，{total} 个特征的训练趋势都没有出现超出抽样误差的背离。"
  woe_stability_broken: "{total} 个特征中，有 {count} 个的训练趋势在某个折或留出集上出现了超出抽样误差的背离：{features}。"
  feature_correlation: "最相关的一对是 {feature} 与 {other}，其 WOE 的相关系数为 {woe_r:.2f}。"
  no_correlation: WOE 有变化的特征不足两个，因此没有相关系数。
  binning_comparison: "把各特征的 IV 相加，{fitted[method]} 在训练集上最高（{fitted[iv]:.3f}），{validated[method]} 在各折的验证样本上最高（{validated[validation_iv]:.3f}）。"
  grid_search: "{count} 个候选模型中，最优的是 {settings}，各折平均 {metric} 为 {best:.4f}；最差的为 {worst:.4f}。"
  class_weights: "少数类占 {share:.1%}，平衡后其权重为 {rare:.2f}，多数类为 {common:.2f}。"
  weights_balanced: 所选模型使用了这些权重，其预测概率已校正回真实的正例比例。
  weights_none: 所选模型没有使用这些权重。
  nothing_clipped: 上下界取自训练集，留出集中没有值超出它们。
  no_iv: 各种方法都没有找到信息值。
  one_band: 留出集全部落在同一个分数段，分数无法区分各行。
  pipeline_audit: "流水线在 {train_rows:,} 行上拟合，把留出集的 {holdout_rows:,} 行变成 {columns:,} 列的矩阵（存储方式：{layout}）。"
  fitted_state: "共 {count:,} 个值，全部来自训练集，所属步骤为 {steps}。"
  sparse_memory: "留出集矩阵中非零元素占 {density:.1%}；稀疏存储需 {csr:,} 字节，稠密存储需 {dense:,} 字节。"
  parallel_timing: "串行跑完各折用时 {one[wall_seconds]:.2f} 秒，{most[workers]:.0f} 路并行用时 {most[wall_seconds]:.2f} 秒，两者得分一致。"
  one_worker: "跑完各折用时 {one[wall_seconds]:.2f} 秒。只能串行运行，因此无从比较。"
  resource_plan: "单次拟合的内存峰值为 {fit_peak_mb:,.0f} MB，预算为 {budget_mb:,.0f} MB；搜索的 {fits} 次拟合由 {workers} 路并行完成。"
  holdout: "所选模型的 ROC AUC 为 {roc_auc:.3f}（随机水平 0.5），PR-AUC 为 {pr_auc:.3f}（随机水平 {base_rate:.3f}）。"
  threshold: "按漏报代价 {false_negative:g}、误报代价 {false_positive:g}，各折确定的阈值为 {threshold:.3f}；此时召回率为 {recall:.1%}，精确率为 {precision:.1%}。"
  none_flagged: "按漏报代价 {false_negative:g}、误报代价 {false_positive:g}，各折确定的阈值为 {threshold:.3f}，留出集中没有任何一行达到它。"
  walk_forward: "对 {dates} 个日期分别只用当时已知的数据重新拟合配置中的模型，AUC 介于 {low:.3f} 与 {high:.3f} 之间，其中 {above} 期高于随机水平。"
  verdict: "{sentence}"
  scorecard: "分数介于 {low:.0f} 与 {high:.0f} 之间，越高越安全：{points:g} 分对应好坏比 {odds:g} 比 1，每增加 {double:g} 分好坏比翻倍。影响最大的是 {feature}，最多相差 {spread:.0f} 分。"
  score_bands: "在留出集上，风险最高一段的正例比例为 {riskiest:.1%}，最低一段为 {safest:.1%}；各段相对于训练集的 PSI 为 {psi:.3f}。"
  federated_iv: "对方的 {total} 个特征中，有 {useful} 个的 IV 同时高于 0.02 和噪声水平。最强的是 {feature}，为 {iv:.3f}，而打乱标签后可达 {noise_iv:.3f}。"
  federated_bins: "双方共有的 {rows:,} 行落入对方 {features} 个特征的 {bins:,} 个箱中；解密得到的只有各箱的计数。"
  federated_pearson: "双方之间最相关的一对是 {feature} 与 {other}，相关系数为 {r:.2f}。"
caution:
  market_cap: 市值变化不是收益率：它混合了价格与股本的变化，也不含分红。
  top_quantile: 位居前列既不代表统计显著，也不是一种策略。它只是同一日期内的排名，即使全部下跌也有人居前，而且不计交易成本。
  weak: PR-AUC 接近正例比例，说明信号很弱，而不是参数网格不够大。
  grid_search: 最优的验证折得分不是最终得分：它正是因为高才被选中，而留出集没有参与任何选择。
  accuracy: 正例稀少时准确率会误导人，因为全部判为负例也能得高分，所以这里不列出它。
  winsor: 缩尾只是限制极端值的影响，并不能修复错误的数据。
  negative_pe: 负的市盈率代表真实的亏损，不是脏数据。
  log: 取对数不能代替缩尾：它只缩短尾部，并不设定界限。
  minmax: 归一化的范围取自训练集，之后的值可能超出 [0, 1]。
  pca_variance: 主成分解释的是方差而不是标签，也不说明任何因果。
  federated_iv: 这里无法得知对方的值是何时记录的；若晚于结果发生，其 IV 会偏高。复现本节需要重新进行一次交换。
  woe_bins: 分箱会损失信息，切点附近的值会从一个 WOE 跳到另一个。
  groupkfold_audit: GroupKFold 隔离的是主体，不是时间。
  pipeline_audit: 流水线只保护它内部的步骤，事先算好的特征仍可能泄漏。
  workers: 并行可能反而更慢：数据量小时，分派任务的开销会超过节省的时间。
absent:
  horizon_audit: 标签直接取自结果列，无需配对，因此没有配对审计。
  leak_audit: 数据没有日期，因此没有回放。
  time_fold_audit: 数据没有日期，因此没有时间折审计。
  groupkfold_audit: 每一行都是独立的主体，因此没有 GroupKFold 审计。
  winsor_audit: 没有数值特征，因此没有缩尾和标准化的表格。
  encoding_comparison: 没有类别特征，因此没有编码比较。
  pca_variance: 数值特征不足两个，因此没有主成分分析。
  walk_forward: 数据没有日期，因此没有逐期滚动检验。
  scorecard: "评分卡和分数段需要 encoding: woe 的逻辑回归，因此这里没有。"
empty:
  data_audit: 没有哪个特征单独就能异常准确地预测标签。其余检查需要带主体和日期的面板，或关联表。
  groupkfold_audit: 每个主体在训练集中都只有一行，GroupKFold 没有需要隔离的内容。
  feature_correlation: 只有一个特征。
  walk_forward: 没有哪个日期拥有每类 50 行可供拟合的样本。
  scorecard: 没有评分卡：搜索选中的不是基于 WOE 的逻辑回归，或者没有特征通过筛选。
  federated_pearson: "没有计算相关系数：这需要双方都设置 pearson: true，且都有数值特征。"
reason:
  passed: IV 高于 min_iv 和噪声水平
  keep: 列于 screening.keep
  drop: 列于 screening.drop
  low_iv: IV 未高于 min_iv
  noise: IV 未高于噪声水平
  unstable: PSI 未低于 max_psi
  correlated: "与 {correlated_with} 的相关系数为 {correlation:.2f}"
  constant: 只有一个取值
  all_missing: 全部缺失
  rare_categories: 所有类别都很稀少
  against_trend: 与设定的趋势相反
  no_cut: 没有能区分两类的切点
figure:
  folds: 每次决策可用于拟合的样本
  pca_biplot: 训练样本在前两个主成分上的分布
  pca_scree: 方差解释比例
  component: "{name}（解释 {share:.1%} 的方差）"
  label: "标签 {label}"
  iv_ranking: 信息值与噪声水平
  correlation: WOE 的相关系数
  strongest: "（{total} 个中最强的 {shown} 个）"
  selected: 入选
  dropped: 剔除
  noise_floor: 噪声水平
  training_rows: 训练样本数（深色为正例）
  federated_woe: 各箱的 WOE
  holdout_roc: ROC 曲线
  holdout_pr: PR 曲线
  holdout_ks: KS 曲线
  false_rate: 假正例率
  true_rate: 真正例率
  chance: 随机水平
  flagged: 样本占比（按风险从高到低）
  class_share: 各类累计占比
  walk_forward: 各期 AUC
  one_date: 单期
  mean: 各时间块的均值
  interval: 95% 区间
  score_bands: 各分数段的正例比例
  band: 训练集十分位（1 为风险最高）
  predicted: 留出集的预测值
bin: {missing: 缺失, unseen: 未见过的值}
term:
  {roc_auc: ROC AUC, pr_auc: PR-AUC, ks: KS, base_rate: 正例比例, threshold: 阈值, precision: 精确率, recall: 召回率,
   fit: 拟合, purged: 清除, validation: 验证, holdout: 留出集, train: 训练集, all: 全部, complete: 特征齐全,
   signal: 存在信号, no_evidence: 没有证据, too_few_dates: 日期太少,
   clean: 无泄漏, leak: 泄漏, untested: 未检验, random: 随机,
   none: 无, weak: 弱, medium: 中, strong: 强, suspicious: 可疑,
   flat: 平坦, ascending: 递增, descending: 递减, peak: 先升后降, valley: 先降后升, irregular: 不规则,
   layout: 存储方式, train_rows: 训练集行数, holdout_rows: 留出集行数, columns: 列数, unencoded_rows: 无编码的行数,
   fit_peak_mb: 单次拟合峰值（MB）, budget_mb: 内存预算（MB）, workers: 并行数, pre_dispatch: 预分派数, fits: 拟合次数,
   before_listing: 早于上市, repeats_next_row: 与下一行相同, static_attribute: 静态属性, survivors_only: 仅含幸存者,
   peer: 对方, own: 己方, near_label: 近似标签, published_later: 滞后公布, unmatched_rows: 未匹配}
column:
  {roc_auc: ROC AUC, pr_auc: PR-AUC, iv: IV, woe: WOE, ks: KS, psi: PSI, noise_iv: 噪声 IV, validation_iv: 验证 IV,
   woe_r: WOE 相关系数, r: 相关系数, rank_ic: 秩 IC, zscore: 最大值的 z 分数, minmax: 最大值归一化, winsorised: 最大值缩尾后,
   ratio: 占比, cumulative: 累计占比, horizon_months: 间隔月数, candidates: 候选行数, kept: 保留, excluded: 排除,
   check: 检查, subject: 对象, rows: 行数, message: 说明, decision_date: 决策日, rows_compared: 比较行数,
   rows_changed: 改变行数, status: 状态, sample: 样本, part: 部分, first_feature_date: 最早特征日,
   last_feature_date: 最晚特征日, last_label_date: 最晚标签日, purged: 清除, illegal_labels: 违规标签,
   illegal_features: 违规特征, positive_rate: 正例比例, validation_date: 验证日, fit_rows: 拟合行数,
   validation_rows: 验证行数, validation_dates: 验证日期数, fold: 折, entity_overlap: 主体重叠,
   unavailable_labels: 不可得标签, later_fit_rows: 不早于验证的拟合行数, feature: 特征, other: 另一特征, lower: 下界,
   upper: 上界, train_clipped: 训练集缩尾比例, holdout_clipped: 留出集缩尾比例, lower_quantile: 下分位,
   upper_quantile: 上分位, mean: 均值, std: 标准差, min: 最小值, max: 最大值, constant: 常数, holdout_outside: 留出集越界比例,
   category: 类别, out_of_fold: 折外编码, whole_sample: 全样本编码, mean_abs_difference: 平均绝对差, component: 主成分,
   eigenvalue: 特征值, sklearn_eigenvalue: scikit-learn 特征值, agreement: 一致度, grade: 等级, information_gain: 信息增益,
   gini_gain: 基尼增益, gini: 基尼系数, selected: 入选, reason: 原因, bin: 分箱, positives: 正例数, trend: 趋势,
   holds: 成立, method: 方法, bins: 箱数, fit_seconds: 拟合秒数, wall_seconds: 耗时秒数, label: 标签, weight: 权重,
   item: 项目, value: 值, step: 步骤, parameter: 参数, layout: 存储方式, bytes: 字节数, density: 非零占比, workers: 并行数,
   metric: 指标, date: 日期, base_rate: 正例比例, verdict: 结论, low: 区间下限, high: 区间上限, blocks: 时间块数,
   party: 持有方, ordered: 有序, merged_bin: 合并后的箱, merged_woe: 合并后 WOE, merged_bins: 合并后箱数, merged_iv: 合并后 IV,
   class_weight: 类别权重, points: 分值, band: 分数段, mean_probability: 平均预测概率, lift: 提升度}
