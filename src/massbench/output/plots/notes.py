"""What a reader must know of the models in a figure."""

from collections.abc import Iterable, Iterator

from massbench.output.summary import grouped
from massbench.predictions.predictor import MassPredictor


def is_trained(predictor: MassPredictor) -> bool:
    """Whether its values depend on the training data."""
    return predictor.model.refits or predictor.learner.corrects


def predictor_notes(predictors: Iterable[MassPredictor]) -> Iterator[str]:
    """What each was trained on, and what is special about its table."""
    said = []
    for predictor in predictors:
        model, data = predictor.model, predictor.data
        if is_trained(predictor):
            said.append((predictor.name, f"trained on {data.label}"))
        if predictor.prefers_measured:
            said.append((predictor.name, "with measured masses wherever there are any"))
        for part in (model, *predictor.members):
            if part.partial:
                said.append((part.name, f"bundled part, {part.state}"))
            if part.edition and data.year and part.edition > data.year:
                said.append((part.name, f"fitted by its authors to AME{part.edition}"))
        if model.note:
            said.append((model.name, model.note))
    return grouped(said)
