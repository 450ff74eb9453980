# Apart from the audit, so that its table is still there to read when this stops the run.
use rule small as leak_gate with:
    input:
        findings="results/data/leaks.json",
    output:
        passed="results/data/leaks_accepted.json",
    priority: 1
    params:
        settings=uses("leaks"),
