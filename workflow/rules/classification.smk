# The stages of a study whose label has two classes, in the order of its report.


if "horizon_audit" in study.label.audits:

    use rule small as horizon_audit with:
        input:
            panel=rules.panel.output.panel,
        output:
            table=table("horizon_audit", "data", key=["horizon_months"]),
        params:
            settings=uses("panel", "label"),

else:
    absent("horizon_audit", "data")


if "label_audit" in study.label.audits:

    include: "performance.smk"


include: "splits.smk"
include: "leaks.smk"
include: "transforms.smk"
include: "binning.smk"
include: "model.smk"
include: "holdout.smk"
