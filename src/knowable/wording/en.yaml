comma: ", "
space: " "
and_more: "{listed} and {count} more"
missing: missing
holdout_scores: "Holdout: ROC AUC {roc_auc:.4f}, PR-AUC {pr_auc:.4f}, at a base rate of {base_rate:.4f}."
looks: "Looks at this holdout so far: {looks}."
verdict:
  signal: "Verdict: signal. Refitted date by date, the model's AUC averages {roc_auc:.3f}, and its 95% interval over {blocks:.0f} blocks of dates, {low:.3f} to {high:.3f}, lies above chance."
  no_evidence: "Verdict: no evidence of a signal. Refitted date by date, the model's AUC averages {roc_auc:.3f}, and its 95% interval over {blocks:.0f} blocks of dates, {low:.3f} to {high:.3f}, does not lie above chance (0.5)."
  too_few_dates: "Verdict: too few dates to tell skill from luck. The scored dates make {blocks:.0f} block(s) as long as the horizon, and it takes three. Add history, or shorten the horizon."
  signal_undated: "Verdict: signal, on rows split at random. The holdout's AUC is {roc_auc:.3f}, and its 95% interval, {low:.3f} to {high:.3f}, lies above chance. Without dates, nothing shows that it lasts."
  no_evidence_undated: "Verdict: no evidence of a signal, on rows split at random. The holdout's AUC is {roc_auc:.3f}, and its 95% interval, {low:.3f} to {high:.3f}, does not lie above chance (0.5)."
check:
  none: None found.
  before_listing: "{rows:,} rows are dated before their {subject}, and were dropped. Their values can only have been filled in from later ones: ask the vendor whether other gaps were too."
  repeats_next_row: "{rows:,} rows of {subject} equal their entity's next row in every numeric column used. Either trading was suspended, or gaps were filled backwards. Look at a few, and blank the copies. Those from before a listing need only universe.listed_from."
  static_attribute: "An undated join supplies {subject}, so {rows:,} rows may carry today's value in place of their own date's. For a value that can change, join its history with known_from."
  survivors_only: "None of the {rows:,} entities in {subject} ever leaves. If some were delisted or closed, the file holds the survivors only and flatters every score: export it again with them."
  near_label: "{subject} alone has an AUC of {auc:.3f} on the {rows:,} training rows. It was probably recorded after the outcome: remove it, unless it was surely known on the row's date."
  published_later: "{subject} feeds a feature, but in {rows:,} rows its {known_from} is later than the row's date. Take that feature from a join with known_from."
  unmatched_rows: "{rows:,} rows have no match in {subject}, so their joined columns are missing. Check that the file covers delisted entities too."
leaks_stop: "The replay found a leak."
leaks_mend: "results/tables/leak_audit.csv has every date. To go on regardless, set leaks: warn."
finding:
  leak: "{subject} has seen the future: {rows_changed:,} of its {rows_compared:,} values change when the data stop at {decision_date}. For {entity} on {date} it is {real}, but {replayed} from what was known then."
  later_row: "Likely cause: it takes a later row's value, as a negative shift, a backward fill or a centred window does."
  later_window: "Likely cause: a window or a statistic that reaches past the row's date, as a centred window does."
  whole_sample: "Likely cause: a statistic over all dates, such as a whole-sample z-score or a mean by category."
  labels: "Likely cause: it uses labels or outcomes that were not yet available."
  features: "Likely cause: it is fitted on a leaking feature."
  mend: "Mend {function}."
  random: "{subject} differs between two runs on the same data. It is random, so the replay cannot test it: seed it by entity and date."
  untested: "{subject} had no rows to compare on any decision date, so it is untested."

tag: en
stale: This report is out of date. A later run failed or did not reach it, so run the study again.
affirm: "yes"
deny: "no"
simulated: Simulated data
leaks_lead: The replay found a leak, so the scores below are not to be trusted
alarms: Check this before you trust the scores
notices: Limits of the data
warnings: Warnings from the run
on_holdout: "Holdout {metric}"
looks_term: Looks at this holdout
more_figures: "{count} more features"
all_rows: "All {total:,} rows"
some_rows: "The first {shown:,} of {total:,} rows; the CSV has them all"
question:
  values: "{first} (or the like)"
  many: "these {count} features"
  top_quantile: "Can {features} tell whose {column} will be in the top {share} for growth over the next {horizon_months} months?"
  outcome: "Can {features} tell whether {column} will be {values}?"
  outcome_within: "Can {features} tell whether {column} will be {values} within {horizon_months} months?"
  federated: "How well do the other party's features predict {column}?"
section:
  summary: Summary
  data: Data
  splits: Splits
  transforms: Transforms
  features: Features
  model: Model
  holdout: Holdout
  federated: The other party
  other: Other tables
  reproduce: Reproduce
change:
  title: Since the last run
  first: This is the study's first run.
  nothing: The settings, inputs, code and libraries are the same.
  inputs: "Input files changed: {names}."
  code: "Code changed: {names}."
  libraries: "Libraries changed: {names}."
  scores: "Holdout ROC AUC {old[roc_auc]:.4f} → {new[roc_auc]:.4f}, PR-AUC {old[pr_auc]:.4f} → {new[pr_auc]:.4f}."
reproduce:
  how: "This is run {run}, finished at {time}. To repeat it, save the config below as config/config.yaml beside the same input files, and call “knowable run”."
  config: The config, with every default filled in
  inputs: "Input files, by SHA-256 ({count})"
  libraries: Versions
table:
  horizon_audit: Pairing rows with their future
  data_audit: Look-ahead in the files
  leak_audit: Replay as of each decision date
  split_audit: Training set and holdout
  time_fold_audit: Purged folds
  oof_fold_audit: Folds behind the encodings
  groupkfold_audit: GroupKFold, for comparison
  winsor_audit: Winsorising
  winsor_sensitivity: Does the clipping level matter?
  scaling_audit: Scaling
  encoding_comparison: Target encoding, honest and leaky
  pca_variance: Principal components
  pca_loadings: Loadings
  pca_stability: Stability of the components
  feature_screening: Screening
  woe_bins: Bins and weight of evidence
  woe_stability: Do the trends hold later?
  feature_correlation: Correlation
  binning_comparison: Binning methods compared
  grid_search: Search
  class_weights: Class weights
  pipeline_audit: Pipeline
  fitted_state: What the pipeline learned
  sparse_memory: Memory of the matrix
  parallel_timing: One worker against all
  resource_plan: Memory and workers
  holdout: Scores on the holdout
  walk_forward: Date by date
  verdict: Verdict
  scorecard: Scorecard
  score_bands: Score bands
  federated_iv: Information value
  federated_bins: Bins and weight of evidence
  federated_pearson: Correlation across the parties
reading:
  horizon_audit: "Of {candidates:,} rows that have a later row, {kept:,} get a label. The other {excluded:,} are left out, as the gap is not exactly the horizon or a value is missing."
  data_audit: "{found} of {checks} checks on the files found something. No replay can see look-ahead that is already in a file."
  leak_audit: "The study was built again from what was known on each of {dates} decision dates. None of the {values:,} values compared changed."
  leak_audit_found: "The study was built again from what was known on each of {dates} decision dates. These changed, and so have seen the future: {subjects}."
  split_audit: "Training has {train[rows]:,} rows, dated {train[first_feature_date]} to {train[last_feature_date]}. The holdout has {holdout[rows]:,}, from {holdout[first_feature_date]}. Between them {train[purged]:,} rows are purged, as their labels were not yet known."
  split_audit_undated: "The rows have no dates, so they were split at random: {train[rows]:,} to train on and {holdout[rows]:,} held out, of which {holdout[positive_rate]:.1%} are positive. That says nothing about later periods."
  time_fold_audit: "Over {folds} fold(s), the smallest fit has {least:,} rows and the largest {most:,}, after purging {purged:,} in all. A recount finds {illegal} rows in a fit that were not knowable by its date."
  oof_fold_audit: "{validation_rows:,} rows are encoded from earlier labels alone; a recount finds {illegal_labels} labels used too soon."
  complete_rows: This audit, and those of GroupKFold, the transforms and the class weights, use only rows that have every numeric feature.
  groupkfold_audit: "{overlap} entities are on both sides of a fold. Up to {later:,} fit rows are dated on or after the first row that they predict, which is why no model here uses these folds."
  winsor_audit: "The bounds come from the training rows. The holdout is clipped most in {feature}: {holdout_clipped:.1%} of its values, against {train_clipped:.1%} in training."
  winsor_sensitivity: "From no clipping to heavy clipping, the folds' mean AUC stays between {low:.4f} and {high:.4f}."
  winsor_idle: "The folds' mean AUC is {low:.4f} at every level, since a WOE model cuts its bins on unclipped values."
  scaling_audit: "In {outside} of {total} features the holdout leaves the training range. Its largest value, in {feature}, has a z-score of {zscore:,.1f} before clipping."
  constant: "Constant in training, and so scaled to 0: {features}."
  encoding_comparison: "Encoding from the whole sample, which sees a row's own label, would move a row by {mean:.4f} on average, and by {mean_abs_difference:.4f} for {category} of {feature}."
  pca_variance: "{needed} of {total} components reach {goal:.0%} of the variance; the first has {first:.1%}."
  pca_loadings: "The first component's largest loading is {PC1:.3f}, on {feature}."
  pca_stability: "Refitted on each fold, the first component agrees with the final one at {first:.3f} or more. Of those that reach the variance goal, the least stable is {component}, at {agreement:.3f}."
  feature_screening: "{passed} of {total} features pass. The strongest is {feature}, with an IV of {iv:.3f}, where shuffled labels reach {noise_iv:.3f}."
  suspicious: "An IV over 0.5 is rare in honest data, so check when these were recorded: {features}."
  screening_unused: "The model uses every feature regardless; model.select: screened would apply this screening."
  woe_bins: "There are {bins:,} bin(s) in {features} feature(s). A positive WOE means more positives than usual: it reaches {woe:.2f} in a bin of {feature}, where {positive_rate:.1%} of the rows are positive."
  woe_stability: "No fold, nor the holdout, contradicts the training trend of any of the {total} features by more than sampling noise."
  woe_stability_broken: "For {count} of {total} features, a fold or the holdout contradicts the training trend by more than sampling noise: {features}."
  feature_correlation: "The closest pair is {feature} and {other}, whose WOE values correlate at {woe_r:.2f}."
  no_correlation: No two features have WOE values that vary, so none correlate.
  binning_comparison: "Summed over the features, {fitted[method]} finds the most IV in training ({fitted[iv]:.3f}), and {validated[method]} keeps the most on the folds' validation rows ({validated[validation_iv]:.3f})."
  grid_search: "Of {count} candidate(s) the best has {settings}, with a mean {metric} of {best:.4f} over the folds; the worst has {worst:.4f}."
  class_weights: "The rarer class is {share:.1%} of the rows, so balanced weights are {rare:.2f} for it and {common:.2f} for the other."
  weights_balanced: The chosen model uses them, and its probabilities are shifted back to the base rate.
  weights_none: The chosen model does not use them.
  nothing_clipped: The bounds come from the training rows, and no holdout value lies outside them.
  no_iv: No method finds any information value.
  one_band: The holdout falls in one band, so the score does not tell its rows apart.
  pipeline_audit: "Fitted on {train_rows:,} rows, the pipeline turns the holdout's {holdout_rows:,} rows into a {layout} matrix of {columns:,} column(s)."
  fitted_state: "It holds {count:,} values, all from the training rows, in the steps {steps}."
  sparse_memory: "{density:.1%} of the holdout's matrix is filled. It takes {csr:,} bytes as a sparse matrix and {dense:,} as a dense one."
  parallel_timing: "The folds took {one[wall_seconds]:.2f} s with one worker and {most[wall_seconds]:.2f} s with {most[workers]:.0f}, and their scores agree."
  one_worker: "The folds took {one[wall_seconds]:.2f} s. Only one worker was granted, so there is nothing to compare."
  resource_plan: "One fit peaks at {fit_peak_mb:,.0f} MB of a budget of {budget_mb:,.0f} MB, and the search runs {fits} fit(s) on {workers} worker(s)."
  holdout: "The chosen model has a ROC AUC of {roc_auc:.3f}, where chance has 0.5, and a PR-AUC of {pr_auc:.3f}, where chance has {base_rate:.3f}."
  threshold: "With a miss costing {false_negative:g} and a false alarm {false_positive:g}, the folds set the threshold at {threshold:.3f}. It finds {recall:.1%} of the positives, and {precision:.1%} of the rows that it flags are positive."
  none_flagged: "With a miss costing {false_negative:g} and a false alarm {false_positive:g}, the folds set the threshold at {threshold:.3f}, and no holdout row reaches it."
  walk_forward: "The configured model, refitted for each of {dates} dates from what was known by then, has an AUC from {low:.3f} to {high:.3f}, and beats chance on {above} of them."
  verdict: "{sentence}"
  scorecard: "Scores run from {low:.0f} to {high:.0f}, and higher is safer: {points:g} means {odds:g} negatives to one positive, and each {double:g} more doubles that. {feature} moves a score most, by up to {spread:.0f} points."
  score_bands: "On the holdout, {riskiest:.1%} of the riskiest band is positive, against {safest:.1%} of the safest. The bands' PSI against training is {psi:.3f}."
  federated_iv: "Of the other party's {total} feature(s), {useful} had an IV above both 0.02 and what noise reaches. The strongest is {feature}, at {iv:.3f}, where shuffled labels reach {noise_iv:.3f}."
  federated_bins: "The {rows:,} shared rows fall into {bins:,} bins of the other party's {features} feature(s). Only their counts were decrypted."
  federated_pearson: "The closest pair across the parties is {feature} and {other}, at {r:.2f}."
caution:
  market_cap: A change in market cap is not a return. It mixes price with the share count, and leaves out dividends.
  top_quantile: A top quantile is neither statistical significance nor a strategy. It ranks a date's rows, even when all of them fall, and counts no costs.
  weak: A PR-AUC near the base rate means a weak signal, not a need for a larger grid.
  grid_search: The best fold score is not the final score. It was picked for being high; the holdout chose nothing.
  accuracy: Accuracy misleads when positives are rare, as flagging nothing already scores well. That is why it is not shown.
  winsor: Winsorising limits the pull of an extreme value, and repairs no error.
  negative_pe: A negative PE is a real loss, not bad data.
  log: A log is no substitute for clipping. It shortens a tail, and bounds nothing.
  minmax: Min-max values can leave [0, 1] later, since the range is that of the training rows.
  pca_variance: Principal components explain variance, not the label, and they name no cause.
  federated_iv: Nothing here shows when the other party's values were recorded. If it was after the outcome, their IV is too high. Repeating this takes a new exchange.
  woe_bins: Bins lose information, and values near a cut jump from one WOE to the next.
  groupkfold_audit: GroupKFold separates entities, not times.
  pipeline_audit: A pipeline protects only what is inside it. A feature computed beforehand can still leak.
  workers: More workers can be slower. On small data, sharing the work out costs more than it saves.
absent:
  horizon_audit: No horizon audit, as the label is an outcome and pairs no rows.
  leak_audit: No replay, as the rows have no dates.
  time_fold_audit: No fold audits, as the rows have no dates.
  groupkfold_audit: No GroupKFold audit, as each row is its own entity.
  winsor_audit: No winsorising or scaling tables, as there is no numeric feature.
  encoding_comparison: No encoding comparison, as there is no categorical feature.
  pca_variance: No PCA, as it takes two numeric features.
  walk_forward: No walk-forward, as the rows have no dates.
  scorecard: "No scorecard or score bands, as they take a logistic model with encoding: woe."
empty:
  data_audit: No feature predicts the label suspiciously well on its own. The other checks need a panel of entities and dates, or a join.
  groupkfold_audit: No entity has two training rows, so there is nothing for GroupKFold to keep apart.
  feature_correlation: There is one feature only.
  walk_forward: No date has 50 rows of each class to fit on.
  scorecard: There is no scorecard. Either the search chose a model that is not logistic on WOE, or no feature passed the screening.
  federated_pearson: "No correlations were computed: they take pearson: true and a numeric feature on both sides."
reason:
  passed: above min_iv and the noise floor
  keep: named in screening.keep
  drop: named in screening.drop
  low_iv: IV not above min_iv
  noise: IV not above the noise floor
  unstable: PSI not under max_psi
  correlated: "correlates at {correlation:.2f} with {correlated_with}"
  constant: has one value only
  all_missing: every value is missing
  rare_categories: all its categories are rare
  against_trend: runs against the trend that was set
  no_cut: no cut tells the classes apart
figure:
  folds: What each decision may fit on
  pca_biplot: Training rows on the first two components
  pca_scree: Variance explained
  component: "{name} ({share:.1%} of the variance)"
  label: "label {label}"
  iv_ranking: Information value against its noise floor
  correlation: Correlation of WOE values
  strongest: " (the strongest {shown} of {total})"
  selected: selected
  dropped: dropped
  noise_floor: noise floor
  training_rows: Training rows (positives darker)
  federated_woe: WOE by bin
  holdout_roc: ROC curve
  holdout_pr: Precision and recall
  holdout_ks: KS curve
  false_rate: False positive rate
  true_rate: True positive rate
  chance: chance
  flagged: Share of rows, riskiest first
  class_share: Share of the class
  walk_forward: AUC by date
  one_date: one date
  mean: mean over blocks
  interval: 95% interval
  score_bands: Positive rate by score band
  band: Training decile (1 is the riskiest)
  predicted: predicted for the holdout
bin: {}
term:
  roc_auc: ROC AUC
  pr_auc: PR-AUC
  ks: KS
  peer: other party
  fit_peak_mb: peak of one fit, MB
  budget_mb: budget, MB
  base_rate: base rate
  no_evidence: no evidence
  too_few_dates: too few dates
column:
  roc_auc: ROC AUC
  pr_auc: PR-AUC
  iv: IV
  woe: WOE
  ks: KS
  psi: PSI
  noise_iv: noise IV
  validation_iv: validation IV
  merged_woe: merged WOE
  merged_iv: merged IV
  woe_r: r of WOE
  rank_ic: rank IC
  zscore: largest as z-score
  minmax: largest as min-max
  winsorised: largest, winsorised
  ratio: share
