from knowable.artifacts import read_rows, write_frame, write_table
from knowable.audits.pca import biplot_scores, pca_variance, principal_components
from knowable.audits.splits import audited
from knowable.runs.job import Job
from knowable.weights import weights_of


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    train = rows.iloc[partition.train]
    components = principal_components(
        train[job.settings.features.numeric], job.settings.transforms.winsor, weights_of(train)
    )
    write_table(components.loadings.reset_index(), job.output.loadings)
    write_table(pca_variance(components), job.output.variance)
    write_frame(biplot_scores(components, train["label"]), job.output.scores)
