"""The lines of the speed table: each goal, and how a part's result is set against it."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from benchmarks.cli import markdown
from benchmarks.model_memory import Memory
from benchmarks.race import BATCHED, OURS, PLAIN, WHOLE, Race
from benchmarks.rivals import Standing
from benchmarks.tools import AICOMMITS, PR_AGENT

# The prototype that trained the first adapter, in titles or tokens a second.
PROTOTYPE_BATCHED = 85
PROTOTYPE_CPU_TRAINING, PROTOTYPE_GPU_TRAINING = 300, 148_000


@dataclass(frozen=True)
class Missing:
    reason: str


@dataclass(frozen=True)
class Figures:
    baseline: str
    measured: str
    ratio: str
    notes: str


@dataclass(frozen=True)
class Line:
    what: str
    against: str
    target: str
    part: str
    read: Callable[[Any], Figures | Missing]  # given that part's JSON


def _title(path: str, result: Any) -> Figures:
    return _against(TypeAdapter(Race).validate_python(result), path, PLAIN)


def _faster_engine(result: Any) -> Figures:
    race = TypeAdapter(Race).validate_python(result)
    engines = {name: race.margin(OURS, name).baseline_seconds for name in race.laps if name != OURS}
    listed = ", ".join(f"{name} {_time(seconds)}" for name, seconds in engines.items())
    note = listed if len(engines) > 1 else f"only {listed}; the other is not measured"
    return _against(race, OURS, min(engines, key=engines.__getitem__), note)


def _against(race: Race, path: str, baseline: str, *notes: str) -> Figures:
    margin = race.margin(path, baseline)
    # The whole suggestion's title is a checked one, so it is not meant to be the baseline's.
    quality = f"BLEU {margin.difference}, {margin.same} the same" if path != WHOLE else ""
    notes = (*notes, f"{margin.count} changes", quality, race.hardware)
    return Figures(
        _time(margin.baseline_seconds),
        _time(margin.seconds),
        f"{margin.speed_up:.2f}x",
        "; ".join(filter(None, notes)),
    )


def _batched(result: Any) -> Figures:
    race = TypeAdapter(Race).validate_python(result)
    rate = 1 / race.margin(BATCHED, PLAIN).seconds
    return _rates(PROTOTYPE_BATCHED, rate, "titles", _against(race, BATCHED, PLAIN).notes)


def _command(tool: str, result: Any) -> Figures | Missing:
    if tool not in result:
        return Missing(f"no --{tool}")
    found = Standing(**result[tool])
    return Figures(
        _time(found.median_seconds),
        _time(found.our_median_seconds),
        f"{found.median_seconds / found.our_median_seconds:.2f}x",
        f"medians of {found.count} changes; BLEU {found.our_bleu:.1f} against its "
        f"{found.bleu:.1f}; it failed on {found.failures}",
    )


def _training(baseline: int, result: Any) -> Figures:
    """The last loop is the default. It may do less than the others, so they are all named."""
    *others, (default, rate) = result["tokens_a_second"].items()
    ratios = (f"{rate / each:.2f}x “{name}”" for name, each in others)
    notes = f"“{default}”, in the same run {', '.join(ratios)}; {result['hardware']}"
    return _rates(baseline, rate, "tokens", notes)


def _memory(result: Any) -> Figures:
    memory = Memory(**result)
    return Figures("", f"{memory.peak_bytes / 1e9:.2f} GB", "", memory.workload)


def _rates(baseline: float, rate: float, unit: str, notes: str) -> Figures:
    cells = (f"{each:,.0f} {unit}/s" for each in (baseline, rate))
    return Figures(*cells, f"{rate / baseline:.2f}x", notes)


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


_FLOAT32 = "transformers + peft, float32"
LINES = (
    Line("Title, CPU", _FLOAT32, "4x", "titles", partial(_title, OURS)),
    Line(
        "Title, CPU", "the faster of llama.cpp and CTranslate2", "ahead", "engines", _faster_engine
    ),
    Line("Title, CPU, bfloat16 instructions off", _FLOAT32, "1x", "float32", partial(_title, OURS)),
    Line("Whole suggestion, CPU", "the plain title", "2.5x", "titles", partial(_title, WHOLE)),
    Line(
        "Whole suggestion, command line",
        "aicommits",
        "3x, with better titles",
        "rivals",
        partial(_command, AICOMMITS),
    ),
    Line("Whole suggestion, command line", "PR-Agent", "", "rivals", partial(_command, PR_AGENT)),
    Line(
        "Title, GPU, one at a time",
        "plain `generate`, bfloat16",
        "5x, and under 60 ms on an H100",
        "gpu",
        partial(_title, OURS),
    ),
    Line(
        "Titles, GPU, batched", "the prototype's best on an H100", "200 titles/s", "gpu", _batched
    ),
    Line(
        "Training, CPU",
        "the prototype on two cores",
        "1.5x",
        "training",
        partial(_training, PROTOTYPE_CPU_TRAINING),
    ),
    Line(
        "Training, GPU",
        "the prototype on an H100",
        "1.5x",
        "gpu-training",
        partial(_training, PROTOTYPE_GPU_TRAINING),
    ),
    Line("Model process, peak memory", "", "under 2 GB", "memory", _memory),
    Line("The same, bfloat16 instructions off", "", "under 2 GB", "float32-memory", _memory),
)


def table(results: Mapping[str, Any]) -> str:
    """`results` has, for each part, its JSON or why that is Missing."""
    rows = []
    for line in LINES:
        result = results[line.part]
        found = result if isinstance(result, Missing) else line.read(result)
        if isinstance(found, Missing):
            found = Figures("", "not measured", "", found.reason)
        *figures, notes = astuple(found)
        rows.append((line.what, line.against, *figures, line.target, notes))
    return markdown(("What", "Against", "Baseline", "Measured", "Ratio", "Target", "Notes"), rows)
