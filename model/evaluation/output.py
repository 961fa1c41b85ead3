"""The folder that holds an evaluation's predictions and reports."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from patchexplainer.model.data.contents import write_whole
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.page import render_page
from patchexplainer.model.evaluation.predictions import Prediction, Predictions
from patchexplainer.model.evaluation.report import Report

PREDICTIONS = "predictions.jsonl"
FIGURES = "report.json"
PAGE = "report.html"


@contextmanager
def open_folder(
    folder: Path, setups: Sequence[str], *, restart: bool = False
) -> Iterator[list[Predictions]]:
    """The saved predictions of each set-up. The folder belongs to the first.

    A new folder is private, as it will hold titles and descriptions from the repository.
    """
    names = [PREDICTIONS, *(f"against-{setup[:8]}.jsonl" for setup in setups[1:])]
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / ".lock", timeout=0))
            saved = [
                Predictions(folder / name, setup, restart=restart)
                for name, setup in zip(names, setups, strict=True)
            ]
        except Timeout as error:
            raise InputError(f"another evaluation is writing to {folder}") from error
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from error
        yield saved
        for each in saved:
            each.compact()


def report_json(report: Report) -> str:
    return json.dumps(asdict(report))


def write_reports(
    folder: Path, report: Report, rows: Sequence[Prediction], others: Sequence[Prediction] = ()
) -> None:
    write_whole(folder / FIGURES, f"{report_json(report)}\n".encode())
    write_whole(folder / PAGE, render_page(report, rows, others).encode())
