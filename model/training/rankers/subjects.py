"""Labels each commit subject of a merged pull request by the title that it was merged under."""

from patchexplainer.model.context.account.features import step_features
from patchexplainer.model.context.account.final_diff import FinalDiff
from patchexplainer.model.context.account.steps import read_steps
from patchexplainer.model.context.account.subjects import subject_parts
from patchexplainer.model.data.example import Example
from patchexplainer.model.text.words import overlap
from patchexplainer.model.training.rankers.fitting import Choice

_SAME_TOPIC = 0.4  # the overlap of stems at which a title tells what a subject does
_NEAR_THE_BEST = 0.75


def choices(example: Example) -> Choice:
    """Empty where there is nothing to choose. All are wrong where the title tells of none."""
    if sum(not commit.merge for commit in example.context.words.commits) < 2:
        return []
    diff = FinalDiff(example.context)
    steps = [step for step in read_steps(diff) if step.text]
    labels = told_by(example.title, [step.text for step in steps])
    return list(zip(step_features(steps, diff), labels, strict=True))


def told_by(title: str, subjects: list[str]) -> list[bool]:
    """Which subjects the title talks about."""
    overlaps = [overlap(subject_parts(title)[1], subject) for subject in subjects]
    least = max(_SAME_TOPIC, _NEAR_THE_BEST * max(overlaps, default=0))
    return [each >= least for each in overlaps]
