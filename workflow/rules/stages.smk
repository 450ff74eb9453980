# A stage inherits from one of these, and runs the script of its own name.


# It stays on the submitting machine, unless its inputs are large.
rule small:
    resources:
        **needs(),
    run:
        conductor.run(rule, wildcards, threads, resources)


rule heavy:
    threads: conductor.cores
    resources:
        **needs(),
    run:
        conductor.run(rule, wildcards, threads, resources)
