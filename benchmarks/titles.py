"""The built-in model against other ways to run the same weights."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

from benchmarks.sampling import Change, changes
from benchmarks.turns import ROOT, Lap, Options, Result, Turn, scores, speeds, take_turns, unpack

RELEASE = "e6583d0"
PLAIN = "transformers + peft"
Environment = Mapping[str, str]


def titles(options: Options, *, avx2: bool) -> Result:
    cpu, env = _cpu(options.cache, avx2)
    names = [
        "plain",
        "title",
        "whole",
        "floor",
        *(["ctranslate2"] * bool(find_spec("ctranslate2"))),
    ]
    turns = _race(options, {name: (name, env) for name in names})
    one, whole = f"One title, {cpu}", f"A whole suggestion, {cpu}"

    def line(what, against, theirs, ours, target="", kinds=("commit", "pull")):
        chosen = [turn for turn in turns if turn.change.kind in kinds]
        cells = chosen and speeds(chosen, theirs, ours)
        return cells and (what, against, *cells, target if avx2 else "", f"{len(chosen)} changes")

    lines = [
        line(one, PLAIN, "plain", "title", "2.5x"),
        line("… its floor: the prompt's int8 products", PLAIN, "plain", "floor"),
        "ctranslate2" in names and line(one, "CTranslate2, int8", "ctranslate2", "title"),
        line(whole, "the plain title", "plain", "whole", "2x"),
        line("… with commits", "the plain title", "plain", "whole", kinds=["pull"]),
        line("… without commits", "the plain title", "plain", "whole", kinds=["commit"]),
    ]
    return Result([each for each in lines if each], turns)


def quality(options: Options, *, avx2: bool) -> Result:
    """Eight-bit arithmetic differs from one kind of CPU to another, so each has its line."""
    cpu, env = _cpu(options.cache, avx2)
    turns = _race(options, {"float32": ("remembered", {}), "title": ("title", env)})
    same = sum(turn.laps["float32"].title == turn.laps["title"].title for turn in turns)
    sample = f"{len(turns)} changes; {same / len(turns):.0%} of titles the same"
    cells = scores(turns, "float32", "title")
    return Result([(f"BLEU of one title, {cpu}", "float32", *cells, "within 0.5", sample)], turns)


def release(options: Options) -> Result:
    package = unpack(RELEASE, options.cache / RELEASE) / "tests/.typing"
    old = {"PYTHONPATH": str(package)}
    turns = _race(options, {"release": ("whole", old), "whole": ("whole", {})})
    what = f"A whole suggestion, {_cpu(options.cache, avx2=False)[0]}"
    cells = speeds(turns, "release", "whole")
    target = "0.83x (1.2 times its time)"
    return Result([(what, f"release {RELEASE}", *cells, target, f"{len(turns)} changes")], turns)


def _cpu(cache: Path, avx2: bool) -> tuple[str, Environment]:
    """Its name, and the variables that hold a process to it."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if "avx2" in flags and not flags & {"avx512f", "avx_vnni"}:
        return "AVX2", {}
    if not avx2:
        return "bfloat16 CPU" if flags & {"avx512_bf16", "amx_bf16", "bf16"} else "this CPU", {}
    library, source = cache / "avx2_only.so", ROOT / "benchmarks/avx2_only.c"
    subprocess.run(["gcc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
    return "AVX2", {"LD_PRELOAD": str(library)}


def _race(options: Options, engines: Mapping[str, tuple[str, Environment]]) -> list[Turn]:
    # The warm-up has no commits, so it reaches the model whatever the engine.
    chosen = changes(
        options.rows, options.clones, options.seed, options.count + 1, ("diff", "pull")
    )
    with ExitStack() as stack:
        running = {
            name: stack.enter_context(_engine(engine, options.cache, env))
            for name, (engine, env) in engines.items()
        }
        return take_turns(running, chosen)


@contextmanager
def _engine(name: str, cache: Path, env: Environment) -> Iterator[Callable[[Change], Lap]]:
    """In a process of its own, as two thread pools in one slow each other down."""
    command = [sys.executable, "-P", ROOT / "benchmarks/engines.py", name, cache]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env={**os.environ, **env}, **pipes) as process:

        def run(change: Change) -> Lap:
            print(json.dumps(asdict(change)), file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                raise RuntimeError(f"the engine {name} ended with status {process.wait()}")
            return Lap(**json.loads(answer))

        yield run
