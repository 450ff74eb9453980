from knowable.artifacts import write_frame
from knowable.cards.card import load_card
from knowable.cards.later_rows import later_rows
from knowable.panel.sources import Sources
from knowable.runs.job import Job
from knowable.settings.cards import FILES


def main(job: Job) -> None:
    card = load_card(job.input.card.parent)
    sources = Sources.stored(job.settings.sources, job.input.sources, card.folder / FILES)
    write_frame(later_rows(sources, job.settings, card, job.threads), job.output.rows)
