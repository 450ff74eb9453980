# The holdout and the folds, and their recounts.


rule split:
    input:
        rows=rules.labels.output.rows,
    output:
        folds="results/data/folds.parquet",
    log:
        "logs/split.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("split", "seed"),
    run:
        conductor.run(rule, threads)


ROWS = {"rows": rules.labels.output.rows, "folds": rules.split.output.folds}


rule split_audit:
    input:
        **ROWS,
    output:
        table=table("split_audit", "splits", key=["sample", "part"]),
    log:
        "logs/split_audit.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("split.embargo_days"),
    run:
        conductor.run(rule, threads)


if study.panel.date:

    rule time_fold_audit:
        input:
            **ROWS,
        output:
            table=table("time_fold_audit", "splits", key=["validation_date"]),
        log:
            "logs/time_fold_audit.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("split.embargo_days"),
        run:
            conductor.run(rule, threads)

    rule oof_fold_audit:
        input:
            **ROWS,
        output:
            table=table("oof_fold_audit", "splits", key=["validation_date"]),
        log:
            "logs/oof_fold_audit.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("split.embargo_days", "transforms.audit_rows"),
        run:
            conductor.run(rule, threads)


if study.panel.entity:

    rule groupkfold_audit:
        input:
            **ROWS,
        output:
            table=table("groupkfold_audit", "splits", key=["fold"]),
        log:
            "logs/groupkfold_audit.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("split.group_folds", "transforms.audit_rows"),
        run:
            conductor.run(rule, threads)


rule class_weights:
    input:
        **ROWS,
    output:
        table=table("class_weights", "model", key=["label"]),
    log:
        "logs/class_weights.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("transforms.audit_rows"),
    run:
        conductor.run(rule, threads)
