"""The predictions file: a JSON line for each change, written as it comes so that a run resumes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from patchexplainer.model.data.contents import write_whole
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.cases import Kind

Key = tuple[str, str, Kind]


@dataclass(frozen=True, slots=True)
class Prediction:
    repository: str
    commit: str
    kind: Kind
    reworded: bool
    title: str
    title_source: str  # "model" for a raw title
    description: str
    reference: str
    reference_body: str
    others: dict[str, str]  # the titles of the baselines and of a list's columns
    setup: str  # a digest of the model, the adapter and the switches
    input: str  # a digest of the context
    version: Literal[1] = 1

    @property
    def key(self) -> Key:
        return self.repository, self.commit, self.kind


class Predictions:
    """The rows saved by runs with one set-up."""

    def __init__(self, path: Path, setup: str, *, restart: bool = False) -> None:
        self.path = path
        self.setup = setup
        self._codec = TypeAdapter(Prediction)
        self._rows = {} if restart or not path.exists() else self._read()
        self.compact()

    def get(self, key: Key) -> Prediction | None:
        return self._rows.get(key)

    def add(self, row: Prediction) -> None:
        if self._rows.get(row.key) != row:
            self._rows[row.key] = row
            with self.path.open("ab") as file:
                file.write(self._line(row))

    def compact(self) -> None:
        """Leave one whole line for each change."""
        write_whole(self.path, b"".join(map(self._line, self._rows.values())))

    def _line(self, row: Prediction) -> bytes:
        return self._codec.dump_json(row) + b"\n"

    def _read(self) -> dict[Key, Prediction]:
        rows = {}
        advice = "choose another --out, or pass --restart to replace it"
        with self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                try:
                    row = self._codec.validate_json(line)
                except ValidationError as error:
                    if not line.endswith(b"\n") and error.errors()[0]["type"] == "json_invalid":
                        break  # the run was killed in the middle of a write
                    raise InputError(
                        f"line {number} of {self.path} is damaged or from a later release; {advice}"
                    ) from error
                if row.setup != self.setup:
                    raise InputError(
                        f"{self.path} was made with another model, adapter or switches; {advice}"
                    )
                rows[row.key] = row
        return rows
