# Look-ahead in the files and in the formulas, and the recount of the splits.


use rule heavy as bars_audit with:
    input:
        files=conductor.files(),
        jumps=rules.returns.output.jumps,
        summary=rules.factor_summary.output.table,
    output:
        table=table("data_audit", "data", key=["check", "subject"]),
        checks="results/data/data_checks.json",
    resources:
        **WHOLE_PANEL,
    params:
        settings=uses("sources", "read_plan", "universe", "features", "label"),


use rule heavy as factor_replay with:
    input:
        **SOURCES,
        **MARKET,
        panel=rules.bars.output.panel,
    output:
        compared="results/data/replay/{decision}.json",
        known="results/data/replay/{decision}.parquet",
    resources:
        **WHOLE_PANEL,
    params:
        settings=uses(*BUILDING, "split"),


use rule heavy as factor_leak_audit with:
    input:
        **FITTER,
        compared=expand(rules.factor_replay.output.compared, decision=study.split.decisions),
        known=expand(rules.factor_replay.output.known, decision=study.split.decisions),
    output:
        table=table("leak_audit", "data", key=["decision_date", "subject"]),
        findings="results/data/leaks.json",
    threads: 1
    resources:
        **STREAMING,
    params:
        settings=uses(*FITTING, "features.neutralise", "model.configured", groups=NAMES),


use rule small as date_folds with:
    input:
        **MARKET,
    output:
        folds="results/data/folds.parquet",
        split=table("split_audit", "splits", key=["sample", "part"]),
        table=table("time_fold_audit", "splits", key=["validation_date"]),
    resources:
        **WHOLE_PANEL,
    params:
        settings=uses("split"),


use rule small as fold_figure with:
    input:
        folds=rules.date_folds.output.folds,
    output:
        figure=figure("folds", beside="time_fold_audit"),
    params:
        settings=uses("language"),
