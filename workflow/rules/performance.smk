# What a performance label made of the events.


use rule small as label_audit with:
    input:
        panel=rules.panel.output.panel,
    output:
        table=table("label_audit", "data", key=["outcome"]),
    params:
        settings=uses("panel", "label"),


use rule small as vintage with:
    input:
        sources=rules.read.output.sources,
        panel=rules.panel.output.panel,
    output:
        table=table("vintage", "data", key=["cohort", "months_on_book"]),
        figure=figure("vintage", beside="vintage"),
    params:
        settings=uses("sources", "panel", "label", "language"),


if study.label.state:

    use rule small as roll_rates with:
        input:
            sources=rules.read.output.sources,
            panel=rules.panel.output.panel,
        output:
            table=table("roll_rates", "data", key=["from", "to"]),
            figure=figure("roll_rates", beside="roll_rates"),
        params:
            settings=uses("sources", "panel", "label", "language"),

else:
    absent("roll_rates", "data")
