"""Times `describe`, aicommits and PR-Agent on the same changes, and scores their titles.

Each time is one whole command, start-up included, on a scratch repository that lacks the real
message. The rivals use a llama.cpp server ($LLAMA_SERVER) whose model is already loaded and whose
prompt cache is on; ours loads its model every time. Their replies are cut at a fixed length, which
saves them time. A failure or a timeout keeps its time and scores 0. A second run resumes the first.
"""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import asdict, dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import mean, median

import click

from benchmarks.cli import FILE, POSITIVE, json_option, list_command, markdown, show
from benchmarks.llama_cpp_server import LLAMA_SERVER, export_gguf, llama_server
from benchmarks.sampling import read_sample
from benchmarks.scratch import MAX_DIFF, Change, small_change, staged
from benchmarks.tools import (
    AICOMMITS,
    CONTEXT_TOKENS,
    OURS,
    PR_AGENT,
    REPLY_TOKENS,
    TOOLS,
    Attempt,
    run_ours,
    run_rival,
)
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.metrics import bleu
from patchexplainer.model.evaluation.rows import Row
from patchexplainer.model.git.repository import Repository

Attempts = Mapping[str, Sequence[Attempt]]  # by tool; a shorter list is on the first changes


@dataclass(frozen=True)
class Options:
    rows: Path
    clones: str
    cache: Path
    aicommits: Path | None = None
    pr_agent: Path | None = None
    count: int = 20
    pr_agent_count: int | None = None
    model: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    seed: int = 0
    timeout: int = 150
    again: Sequence[str] = ()

    @property
    def programs(self) -> dict[str, Path]:
        given = {AICOMMITS: self.aicommits, PR_AGENT: self.pr_agent}
        return {tool: program for tool, program in given.items() if program}


@dataclass(frozen=True)
class Standing:
    """One tool's figures, and ours on the same changes."""

    count: int
    median_seconds: float
    our_median_seconds: float
    bleu: float
    our_bleu: float
    failures: int
    cut_replies: int


def compare(options: Options) -> tuple[list[Change], Attempts]:
    """One tool runs at a time, so that each keeps its prompt cache."""
    if options.programs and not LLAMA_SERVER:
        raise InputError("put llama-server on the PATH or in LLAMA_SERVER")
    options.cache.mkdir(parents=True, exist_ok=True)
    changes = list(
        islice(read_sample(options.rows, options.clones, options.seed, _usable), options.count)
    )
    if not changes:
        raise InputError(f"{options.rows} has no readable diff under {MAX_DIFF:,} characters")
    attempts = {}
    with ExitStack() as stack:
        server = cache(lambda: stack.enter_context(_serve(options)))
        for tool in (OURS, *options.programs):
            chosen = changes[: options.pr_agent_count] if tool == PR_AGENT else changes
            attempts[tool] = list(_attempts(tool, chosen, options, server))
    return changes, attempts


def _usable(repository: Repository, row: Row) -> Change | None:
    change = small_change(repository, row) if row.kind == "diff" else None
    return change if change and change.reference else None


def _attempts(
    tool: str, changes: Sequence[Change], options: Options, server: Callable[[], str]
) -> Iterator[Attempt]:
    journal = options.cache / "rivals.jsonl"
    journal.touch()
    lines = map(json.loads, journal.read_text().splitlines())
    saved = {tuple(line.pop("key")): Attempt(**line) for line in lines}
    settings = () if tool == OURS else (options.model, REPLY_TOKENS[tool])
    for number, change in enumerate(changes, start=1):
        key = (tool, change.repository, change.commit, options.timeout, *settings)
        attempt = None if tool in options.again else saved.get(key)
        if attempt is None:
            attempt = _attempt(tool, change, options, server)
            with journal.open("a") as file:
                print(json.dumps({"key": key, **asdict(attempt)}), file=file)
            progress = f"{tool} {number}/{len(changes)}: {attempt.seconds:.1f} s {attempt.failure}"
            print(progress, file=sys.stderr)
        yield attempt


def _attempt(tool: str, change: Change, options: Options, server: Callable[[], str]) -> Attempt:
    with staged(change) as scratch:
        if tool == OURS:
            return run_ours(scratch, options.timeout)
        return run_rival(tool, options.programs[tool], scratch, server(), options.timeout)


def _serve(options: Options) -> AbstractContextManager[str]:
    model = options.cache / f"{Path(options.model).name}-Q8_0.gguf"
    if not model.exists():
        export_gguf(model_folder(options.model), model.with_suffix(".part")).rename(model)
    return llama_server(model, "-c", CONTEXT_TOKENS, "--offline", "--seed", options.seed)


def standings(changes: Sequence[Change], attempts: Attempts) -> dict[str, Standing]:
    def score(tried: Sequence[Attempt]) -> float:
        return mean(bleu(c.reference, a.title) for c, a in zip(changes, tried, strict=False))

    found = {}
    for tool, theirs in attempts.items():
        ours = attempts[OURS][: len(theirs)]
        found[tool] = Standing(
            count=len(theirs),
            median_seconds=median(attempt.seconds for attempt in theirs),
            our_median_seconds=median(attempt.seconds for attempt in ours),
            bleu=score(theirs),
            our_bleu=score(ours),
            failures=sum(bool(attempt.failure) for attempt in theirs),
            cut_replies=sum(attempt.cut_replies for attempt in theirs),
        )
    return found


def table(found: Mapping[str, Standing]) -> str:
    header = ("Tool", "Changes", "Median", "Times ours", "BLEU", "Our BLEU", "Failures")
    rows = [
        (
            tool,
            str(each.count),
            f"{each.median_seconds:.1f} s",
            f"{each.median_seconds / each.our_median_seconds:.1f}",
            f"{each.bleu:.1f}",
            f"{each.our_bleu:.1f}",
            str(each.failures),
            str(each.cut_replies),
        )
        for tool, each in found.items()
    ]
    return markdown((*header, "Cut replies"), rows)


def side_by_side(changes: Sequence[Change], attempts: Attempts) -> str:
    lines = []
    for at, change in enumerate(changes):
        lines += ["", f"{change.repository} {change.commit[:10]}"]
        lines.append(f"  {'merged as':24}{change.reference}")
        for tool, tried in attempts.items():
            for attempt in tried[at : at + 1]:
                title = attempt.title or f"({attempt.failure})"
                lines.append(f"  {tool:15}{attempt.seconds:5.1f} s  {title}")
    return "\n".join(lines)


def program_options(function: Callable[..., None]) -> Callable[..., None]:
    for tool in (PR_AGENT, AICOMMITS):
        text = "Its executable. Without it, it is not run."
        function = click.option(f"--{tool}", type=FILE, help=text)(function)
    return function


@list_command(__doc__)
@click.option("--cache", required=True, type=Path, help="Keeps the GGUF file and rivals.jsonl.")
@program_options
@click.option("--count", default=Options.count, type=POSITIVE, help="How many changes.")
@click.option("--pr-agent-count", type=POSITIVE, help="Give PR-Agent only the first so many.")
@click.option("--model", default=Options.model, help="The rivals' model.")
@click.option("--seed", default=Options.seed, help="For the sample and the server.")
@click.option("--timeout", default=Options.timeout, type=POSITIVE, help="Seconds for a command.")
@click.option("--again", multiple=True, type=click.Choice(TOOLS), help="Ignore its saved results.")
@json_option
def main(as_json: bool, **options) -> None:
    changes, attempts = compare(Options(**options))
    found = standings(changes, attempts)
    show(found, lambda: f"{table(found)}\n{side_by_side(changes, attempts)}", as_json)


if __name__ == "__main__":
    main()
