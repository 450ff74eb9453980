# The simulated loan book as one table, which the first release can run too.
simulate: {kind: credit, entities: 20000, signal: 0.5}

panel: {path: results/simulated/loans.csv, entity: loan_id, date: issued}

features:
  derived:
    - {name: amount_to_income, op: ratio, of: [amount, income]}
  numeric: [bureau_score, debt_to_income, income, amount_to_income, age, enquiries]
  categorical: [purpose, housing]

label:
  kind: outcome
  column: status
  positive: [default]
  event_date: default_date    # a default counts only if it falls within the horizon
  horizon_months: 12
  observed_until: 2025-12-31  # when the book was extracted

split: {holdout_start: 2024-07-01, validation_months: 3}

binning:
  special: [-1]               # no bureau record

model: {encoding: woe, select: screened}
