# What each transform does to this study's rows.


if study.features.numeric:

    rule winsor_audit:
        input:
            **ROWS,
        output:
            table=table("winsor_audit", "transforms", key=["feature"]),
        log:
            "logs/winsor_audit.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("features.numeric", "transforms.audit_rows", "transforms.winsor"),
        run:
            conductor.run(rule, threads)

    rule scaling_audit:
        input:
            **ROWS,
        output:
            table=table("scaling_audit", "transforms", key=["feature"]),
        log:
            "logs/scaling_audit.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("features.numeric", "transforms.audit_rows", "transforms.winsor"),
        run:
            conductor.run(rule, threads)


if study.features.categorical:

    rule encoding_comparison:
        input:
            **ROWS,
        output:
            table=table("encoding_comparison", "transforms", key=["feature", "category"]),
            encodings="results/data/encodings.parquet",
        log:
            "logs/encoding_comparison.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("features.categorical", "transforms.audit_rows", "transforms.smoothing"),
        run:
            conductor.run(rule, threads)


if len(study.features.numeric) > 1:

    rule pca:
        input:
            **ROWS,
        output:
            loadings=table("pca_loadings", "transforms", key=["feature"]),
            variance=table("pca_variance", "transforms", key=["component"]),
            scores="results/data/pca_scores.parquet",
        log:
            "logs/pca.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("features.numeric", "transforms.audit_rows", "transforms.winsor"),
        run:
            conductor.run(rule, threads)

    rule pca_stability:
        input:
            **ROWS,
        output:
            table=table("pca_stability", "transforms", key=["validation_date", "component"]),
        log:
            "logs/pca_stability.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("features.numeric", "transforms.audit_rows", "transforms.winsor"),
        run:
            conductor.run(rule, threads)
