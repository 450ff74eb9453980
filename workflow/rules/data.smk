# From the user's files to labelled rows.


if study.simulate and study.simulate.kind == "market":

    use rule small as simulate_market with:
        output:
            valuations="results/simulated/valuation_factors_quarterly_15_years.h5",
            companies="results/simulated/stock_basic_data.h5",
        params:
            settings=uses("simulate", "seed"),


if study.simulate and study.simulate.kind == "credit":

    use rule small as simulate_credit with:
        output:
            loans="results/simulated/loans.csv",
        params:
            settings=uses("simulate", "seed"),


use rule heavy as read with:
    input:
        files=conductor.files(),
    output:
        sources=[f"results/data/source_{name}.parquet" for name in study.sources],
    params:
        settings=uses("sources", "read_plan"),


# The settings that lead from the sources to the features.
BUILDING = "sources panel universe features label expressions needs_every_date allows_repeats".split()
SOURCES = {"sources": rules.read.output.sources, "code": conductor.feature_code()}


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
