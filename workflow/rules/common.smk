# Helpers that the rules share. A rule runs the script of its own name.

from knowable.orchestration.sizing import needs
from knowable.report.names import bin_figure_names

uses = conductor.uses

# The small stages stay on the submitting machine, until the data are too large for that to be polite.
SMALL = conductor.data_mb < 200
CORE = """horizon_audit split_audit winsor_audit oof_fold_audit groupkfold_audit pca_loadings pca_variance
class_weights time_fold_audit parallel_timing grid_search holdout""".split()
FIGURES = []


def table(name, category, key, machine=False):
    """`diff` matches a table's rows by `key`, and skips a table that describes the machine."""
    conductor.tables[name] = {"key": key, "machine": machine}
    return shown(f"results/tables/{name}.csv", category)


def figure(name, category):
    FIGURES.append(f"results/figures/{name}.png")
    return shown(FIGURES[-1], category)


def shown(path, category):
    return report(path, caption=f"../captions/{category}.rst", category=category.capitalize())


def tables(names):
    return [f"results/tables/{name}.csv" for name in names if name in conductor.tables]


def core_tables():
    return tables(CORE)
