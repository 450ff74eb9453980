# Look-ahead in the code and in the files, and the verdict.


rule data_audit:
    input:
        **ROWS,
        files=conductor.files(study.panel, *study.joins),
    output:
        table=table("data_audit", "data", key=["check", "subject"]),
        checks="results/data/data_checks.json",
    log:
        "logs/data_audit.log",
    threads: conductor.cores
    resources:
        **needs(),
    params:
        settings=uses("panel", "joins", "read_plan", "universe", "features", "label"),
    run:
        conductor.run(rule, threads)


if study.panel.date:

    rule replay:
        input:
            **SOURCES,
            **ROWS,
        output:
            features="results/data/replay_features.json",
            rows="results/data/replay_rows.parquet",
        log:
            "logs/replay.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("panel", "joins", "universe", "features", "label"),
        run:
            conductor.run(rule, threads)

    rule leak_audit:
        input:
            **ROWS,
            features=rules.replay.output.features,
            replayed=rules.replay.output.rows,
            fit_peak=rules.fit_memory.output.peak,
        output:
            table=table("leak_audit", "data", key=["decision_date", "subject"]),
            findings="results/data/leaks.json",
        log:
            "logs/leak_audit.log",
        priority: 1
        threads: conductor.cores
        resources:
            **needs(fits=2 * study.split.folds + 2),
        params:
            settings=uses("model.configured", "preparation", "resources"),
        run:
            conductor.run(rule, threads)

    rule leak_gate:
        """Apart from the audit, so that its table is still there to read when this stops the run."""
        input:
            findings=rules.leak_audit.output.findings,
        output:
            passed="results/data/leaks_accepted.json",
        log:
            "logs/leak_gate.log",
        priority: 1
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("leaks"),
        run:
            conductor.run(rule, threads)

    rule walk_forward:
        input:
            rows=rules.labels.output.rows,
            fit_peak=rules.fit_memory.output.peak,
        output:
            table=table("walk_forward", "holdout", key=["date"]),
        log:
            "logs/walk_forward.log",
        threads: conductor.cores
        resources:
            **needs(fits=60),
        params:
            settings=uses(
                "model.configured", "preparation", "resources", "split.window_months", "split.embargo_days"
            ),
        run:
            conductor.run(rule, threads)


rule verdict:
    input:
        scores=rules.walk_forward.output.table if study.panel.date else rules.fit.output.predictions,
        rows=rules.labels.output.rows,
    output:
        table=table("verdict", "holdout", key=[]),
    log:
        "logs/verdict.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("label.horizon_months"),
    run:
        conductor.run(rule, threads)
