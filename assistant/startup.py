"""Getting everything ready ahead of the first message."""

from platewise.tools.catalog.search import search
from platewise.tools.progress import report


def load_everything(adapter: str | None = None) -> None:
    report("Opening the food catalog", 0.05)
    search("apple")
    report("Loading the photo model", 0.3)
    from platewise.tools.photo.estimate import estimator

    estimator()
    report("Loading the chat model", 0.7)
    import platewise.assistant.agent  # noqa: F401
    from platewise.assistant.model.chat import local_model

    local_model(adapter)
    report("Loading the chat model", 1)
