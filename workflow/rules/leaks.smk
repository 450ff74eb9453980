# Look-ahead in the files and in the code.


use rule heavy as data_audit with:
    input:
        **ROWS,
        files=conductor.files(),
        sources=rules.read.output.sources if study.events else [],
        panel=rules.panel.output.panel if study.events else [],
    output:
        table=table("data_audit", "data", key=["check", "subject"]),
        checks="results/data/data_checks.json",
    params:
        settings=uses("sources", "read_plan", "panel", "universe", "features", "label"),


if study.panel.date:

    use rule small as replay_at with:
        input:
            **SOURCES,
            folds=rules.split.output.folds,
            panel=rules.panel.output.panel,
        output:
            features="results/data/replay/{decision}.json",
            rows="results/data/replay/{decision}.parquet",
        params:
            settings=uses(*BUILDING),

    use rule small as replay with:
        input:
            **SOURCES,
            panel=rules.panel.output.panel,
            rows=rules.labels.output.rows,
            compared=expand(rules.replay_at.output.features, decision=study.split.decisions),
            known=expand(rules.replay_at.output.rows, decision=study.split.decisions),
        output:
            features="results/data/replay_features.json",
            rows="results/data/replay_rows.parquet",
        params:
            settings=uses(*BUILDING),

    use rule heavy as leak_audit with:
        input:
            **ROWS,
            features=rules.replay.output.features,
            replayed=rules.replay.output.rows,
            fit_peak=rules.fit_memory.output.peak,
        output:
            table=table("leak_audit", "data", key=["decision_date", "subject"]),
            findings="results/data/leaks.json",
        priority: 1
        resources:
            **needs(fits=2 * study.split.folds + 2),
        params:
            settings=uses("model.configured", "preparation", "resources"),

    include: "leak_gate.smk"

else:
    absent("leak_audit", "data")
