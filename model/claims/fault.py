"""What a rule finds wrong with something that an author announces."""

from dataclasses import dataclass

from patchexplainer.model.records import Lines


@dataclass(frozen=True, slots=True)
class Fault:
    reason: str
    subject: str = ""  # the name or value that the diff does not bear out
    repair: tuple[str, str] = ("", "")  # words of the sentence, and what should take their place
    lines: tuple[Lines, ...] = ()
