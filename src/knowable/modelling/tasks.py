"""The tasks, by the name that a label gives."""

from knowable.modelling.classification import Classification
from knowable.modelling.task import Task

TASKS: dict[str, Task] = {"classification": Classification()}
