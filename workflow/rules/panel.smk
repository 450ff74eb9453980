# From the sources to labelled rows with all their features.


use rule small as panel with:
    input:
        **SOURCES,
    output:
        panel="results/data/panel.parquet",
    threads: conductor.cores if study.features.has_formulas else 1
    params:
        settings=uses(*BUILDING),


if study.label:

    use rule small as labels with:
        input:
            panel=rules.panel.output.panel,
        output:
            rows="results/data/rows.parquet",
        params:
            settings=uses("panel", "features", "label"),
