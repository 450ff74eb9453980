# Knowable: a feature study that uses only what was knowable at the time.

from knowable.orchestration.conductor import Conductor

conductor = Conductor(workflow)
study = conductor.study


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"


if study.is_modelled:

    include: "workflow/rules/splits.smk"
    include: "workflow/rules/transforms.smk"
    include: "workflow/rules/binning.smk"
    include: "workflow/rules/model.smk"
    include: "workflow/rules/holdout.smk"
    include: "workflow/rules/leaks.smk"
    include: "workflow/rules/figures.smk"


include: "workflow/rules/federated.smk"
include: "workflow/rules/report.smk"


conductor.adopt_rules()


if study.is_modelled:

    rule all:
        default_target: True
        input:
            conductor.outputs(),

    rule core:
        input:
            core_tables(),

else:
    workflow.default_target = "federated"


onstart:
    conductor.begin()


onsuccess:
    conductor.end(succeeded=True)


onerror:
    conductor.end(succeeded=False)
