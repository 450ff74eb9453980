from tests.panel.helpers import in_a_study_folder  # noqa: F401
