# The page and the workbook, from whatever tables and figures this study has.


if FEDERATED_TABLES:

    rule federated_figure:
        input:
            bins="results/tables/federated_bins.csv",
        output:
            figure=figure("federated_woe", "features"),
        log:
            "logs/federated_figure.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("language"),
        run:
            conductor.run(rule, threads)


TABLES = tables(conductor.tables)
FACTS = conductor.outputs("data_checks.json", "leaks_accepted.json", "choice.json")


if TABLES:

    rule report:
        input:
            tables=TABLES,
            figures=FIGURES,
            facts=FACTS,
        output:
            page="results/report.html",
        log:
            "logs/report.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses(
                "language",
                "is_modelled",
                "simulate",
                "panel",
                "features",
                "label",
                "transforms.pca_variance",
                "transforms.audit_rows",
                "model.configured",
                "model.metric",
                "model.costs",
                "scorecard",
            ),
        run:
            conductor.run(rule, threads)

    rule workbook:
        input:
            tables=TABLES,
        output:
            workbook="results/tables.xlsx",
        log:
            "logs/workbook.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        run:
            conductor.run(rule, threads)
