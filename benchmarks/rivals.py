"""Whole commands, start-up included, against aicommits and PR-Agent on Ollama.

Each tool that asks a server has one to itself, with the model loaded, and sees no change twice.
So Ollama's prompt cache saves it its fixed instructions, as it would for a user, and no more.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.ollama import MODEL, WINDOW, ollama, relay
from benchmarks.sampling import Change, changes
from benchmarks.scratch import git, staged
from benchmarks.turns import Lap, Options, Result, Turn, scores, speeds, take_turns
from patchexplainer.model.errors import InputError

OURS = [sys.executable, "-P", "-m", "patchexplainer.bot.cli"]
TIMEOUT = 300
# aicommits keeps only its reply's first line. A description needs more.
TITLE_TOKENS, DESCRIPTION_TOKENS = 64, 400
Contender = Callable[[Change], Lap]


def commands(options: Options) -> Result:
    with _served(options, _aicommits, TITLE_TOKENS) as aicommits:
        ours = {"describe": partial(_in_scratch, _describe), "hook": partial(_in_scratch, _hook)}
        turns = _race(options, {"aicommits": aicommits, **ours})
    against = "aicommits on Ollama"
    lines = [
        (what, against, *speeds(turns, "aicommits", name), "3x", _sample(turns, "aicommits", name))
        for name, what in (("describe", "`describe`"), ("hook", "`git commit` with the hook"))
    ]
    cells = scores(turns, "aicommits", "describe")
    lines.append(("BLEU of `describe`", against, *cells, "better", f"{len(turns)} changes"))
    return Result(lines, turns)


def chat(options: Options) -> Result:
    with (
        _served(options, _pr_agent, DESCRIPTION_TOKENS) as pr_agent,
        _served(options, _chat_writer, DESCRIPTION_TOKENS) as ours,
    ):
        turns = _race(options, {"PR-Agent": pr_agent, "ours": ours})
    cells, sample = speeds(turns, "PR-Agent", "ours"), _sample(turns, "PR-Agent", "ours")
    tokens = (_tokens([turn.laps[name] for turn in turns]) for name in ("PR-Agent", "ours"))
    lines = [
        ("The chat writer", "PR-Agent, on the same Ollama model", *cells, "2x", sample),
        ("… tokens read + written", "PR-Agent", *tokens, "", "", "means for a change"),
    ]
    return Result(lines, turns)


def _race(options: Options, contenders: Mapping[str, Contender]) -> list[Turn]:
    listed = options.rows, options.clones, options.seed
    return take_turns(contenders, changes(*listed, options.count + 1, ("diff",), small=True))


def _sample(turns: Sequence[Turn], *names: str) -> str:
    theirs, ours = (sum(not turn.laps[name].title for turn in turns) for name in names)
    return f"{len(turns)} changes; it failed on {theirs}, and we on {ours}"


def _tokens(laps: Sequence[Lap]) -> str:
    read, written = (
        mean(sum(request[name] for request in lap.requests) for lap in laps)
        for name in ("prompt_tokens", "completion_tokens")
    )
    return f"{read:,.0f} + {written:,.0f}"


@contextmanager
def _served(options: Options, tool: Callable[..., Lap], reply_tokens: int) -> Iterator[Contender]:
    if not options.rivals:
        raise InputError("this part needs --rivals")

    def run(change: Change) -> Lap:
        with relay(address, reply_tokens) as (url, requests):
            lap = _in_scratch(partial(tool, rivals=options.rivals, url=url), change)
        if any(request["total_tokens"] >= WINDOW for request in requests):
            raise InputError(f"{change.commit} does not fit the window of {WINDOW} tokens")
        return replace(lap, requests=requests)

    with ollama(options.rivals) as address:
        yield run


def _in_scratch(tool: Callable[[Path], Lap], change: Change) -> Lap:
    with staged(change) as folder:
        return tool(folder)


def _describe(folder: Path) -> Lap:
    seconds, output = _time([*OURS, "describe", "--staged", "--json"], folder, os.environ)
    return Lap(seconds, output and json.loads(output)["title"])


def _hook(folder: Path) -> Lap:
    env = {**os.environ, "GIT_EDITOR": "true", "GIT_CONFIG_GLOBAL": os.devnull}
    subprocess.check_output([*OURS, "hook", "install"], cwd=folder, env=env)
    seconds, output = _time(["git", "commit"], folder, env)
    return Lap(seconds, output and git(folder, "show", "-s", "--format=%s").strip())


def _chat_writer(folder: Path, rivals: Path, url: str) -> Lap:
    """It has failed if the built-in model stood in."""
    chosen = ["--endpoint", f"{url}/v1", "--model", MODEL, "--writer", "model"]
    seconds, output = _time([*OURS, "describe", "--staged", "--json", *chosen], folder, os.environ)
    made = json.loads(output or "{}")
    return Lap(seconds, made["title"] if made.get("writer") == MODEL else "")


def _aicommits(folder: Path, rivals: Path, url: str) -> Lap:
    """Without a terminal it prints its message, commits nothing and checks for no update."""
    (folder.parent / ".aicommits").write_text(
        f"OPENAI_BASE_URL={url}/v1\nOPENAI_API_KEY=none\nOPENAI_MODEL={MODEL}\n"
        f"timeout={TIMEOUT * 1000}\n"
    )
    program = rivals / "aicommits/node_modules/.bin/aicommits"
    seconds, output = _time([program], folder, _bare_environment(folder, url))
    return Lap(seconds, output.strip().partition("\n")[0])


def _pr_agent(folder: Path, rivals: Path, url: str) -> Lap:
    """Its diff mode, which takes further context from the checked-out files."""
    [tokenizers] = rivals.glob("pr-agent/lib/*/site-packages/litellm/litellm_core_utils/tokenizers")
    env = _bare_environment(folder, url) | {
        "CONFIG__MODEL": f"openai/{MODEL}",
        "CONFIG__FALLBACK_MODELS": "[]",
        "CONFIG__CUSTOM_MODEL_MAX_TOKENS": str(WINDOW),
        "CONFIG__AI_TIMEOUT": str(TIMEOUT),
        "CONFIG__PROPAGATE_TOOL_ERRORS": "true",
        "PR_DESCRIPTION__GENERATE_AI_TITLE": "true",
        "OPENAI__API_BASE": f"{url}/v1",
        "OPENAI__KEY": "none",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
        "TIKTOKEN_CACHE_DIR": str(tokenizers),
    }
    diff, answer = folder.parent / "change.diff", folder.parent / "answer.md"
    git(folder, "diff", "--cached", f"--output={diff}")
    answer.touch()
    command = [rivals / "pr-agent/bin/pr-agent", "--diff-file", diff, "--output", answer]
    seconds, _ = _time([*command, "describe"], folder, env)
    title = answer.read_text().partition("\n")[0]
    return Lap(seconds, "" if title == "Local diff review" else title)  # its stand-in for none


def _bare_environment(folder: Path, url: str) -> dict[str, str]:
    """No key of the caller's. The relay refuses to be a proxy, so no download goes anywhere."""
    env = {"PATH": os.environ["PATH"], "HOME": str(folder.parent), "LANG": "C.UTF-8"}
    return env | {"http_proxy": url, "https_proxy": url, "no_proxy": "127.0.0.1"}


def _time(command: Sequence[str | Path], folder: Path, env: Mapping[str, str]) -> tuple[float, str]:
    """Seconds and output, of which a failure has none."""
    start, output = time.perf_counter(), b""
    try:
        output = subprocess.check_output(
            command, cwd=folder, env=env, input=b"", stderr=subprocess.PIPE, timeout=TIMEOUT
        )
    except subprocess.SubprocessError as error:
        print(error, (error.stderr or error.output or b"")[-500:], file=sys.stderr)
    return time.perf_counter() - start, output.decode(errors="replace")
