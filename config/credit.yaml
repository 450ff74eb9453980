# Which loans default within a year? From a loan book, its transactions and its statuses to a scorecard.
# Every setting is in config/README.md. Paths are relative to the study's folder.

# The tables are simulated. For your own, change the paths and the column names, and remove this line.
simulate: {kind: credit, entities: 12000, signal: 0.5}

panel: {path: results/simulated/loans.csv, entity: loan_id, date: issued}

events:                       # a loan's features see only those from before its date
  - {name: txn, path: results/simulated/transactions.csv, date: date}
  - {name: status, path: results/simulated/statuses.csv, date: month}

features:
  formulas:
    amount_to_income: amount / income
    mean_balance: txn.mean(balance, months=6)
    inflow_90: txn.sum(amount, days=90, where=type == "credit")
  numeric: [bureau_score, debt_to_income, income, age, enquiries]
  categorical: [purpose, housing]

label:
  kind: performance
  events: status
  bad: overdue >= 3           # instalments
  indeterminate: overdue == 2
  state: overdue              # for the roll rates
  horizon_months: 12

split: {holdout_start: 2024-07-01, validation_months: 3}

binning:
  special: [-1]               # no bureau record

model: {encoding: woe, select: screened}
