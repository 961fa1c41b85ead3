"""Each tool's whole command, timed in a scratch repository."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.relay import relay
from benchmarks.scratch import Scratch
from patchexplainer.model.errors import InputError

OURS, AICOMMITS, PR_AGENT = TOOLS = ("patchexplainer", "aicommits", "pr-agent")
CONTEXT_TOKENS = 8_192
# aicommits keeps only its reply's first line. PR-Agent's title is third in a YAML document.
REPLY_TOKENS = {AICOMMITS: 64, PR_AGENT: 400}


@dataclass(frozen=True)
class Attempt:
    seconds: float
    title: str
    failure: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cut_replies: int = 0


def run_ours(scratch: Scratch, timeout: int) -> Attempt:
    program = Path(sys.executable).with_name(OURS)
    command = [program, "describe", scratch.commit, "--ignore-messages", "--json"]
    seconds, output, failure = _time(command, scratch.folder, os.environ, timeout)
    return Attempt(seconds, "" if failure else json.loads(output)["title"], failure)


def run_rival(tool: str, program: Path, scratch: Scratch, server: str, timeout: int) -> Attempt:
    with relay(server, REPLY_TOKENS[tool]) as (url, replies):
        # The relay refuses to be a proxy, so an unforeseen download goes nowhere.
        proxies = {"http_proxy": url, "https_proxy": url, "no_proxy": "127.0.0.1"}
        scratch = replace(scratch, env={**scratch.env, **proxies})
        run = _aicommits if tool == AICOMMITS else _pr_agent
        seconds, output, failure = run(program, scratch, f"{url}/v1", timeout)
    title = "" if failure else output.strip().partition("\n")[0].strip()
    return Attempt(
        seconds,
        title,
        failure or ("" if title else "no title"),
        sum(reply["usage"]["prompt_tokens"] for reply in replies),
        sum(reply["usage"]["completion_tokens"] for reply in replies),
        sum(reply["choices"][0]["finish_reason"] == "length" for reply in replies),
    )


def _aicommits(program: Path, scratch: Scratch, url: str, timeout: int) -> tuple[float, str, str]:
    """Without a terminal it prints its message, commits nothing and checks for no update."""
    (scratch.home / ".aicommits").write_text(
        f"OPENAI_BASE_URL={url}\nOPENAI_API_KEY=none\nOPENAI_MODEL=local\n"
        f"timeout={timeout * 1000}\n"
    )
    return _time([program.absolute()], scratch.folder, scratch.env, timeout)


def _pr_agent(program: Path, scratch: Scratch, url: str, timeout: int) -> tuple[float, str, str]:
    """Its diff mode, which takes further context from the checked-out files."""
    program = program.resolve()
    tokenizers = "lib/*/site-packages/litellm/litellm_core_utils/tokenizers"
    bundled = next(program.parents[1].glob(tokenizers), None)
    if bundled is None:
        raise InputError(f"{program} is not in the bin folder of an environment with litellm")
    settings = {
        "CONFIG__MODEL": "openai/local",
        "CONFIG__FALLBACK_MODELS": "[]",
        "CONFIG__CUSTOM_MODEL_MAX_TOKENS": str(CONTEXT_TOKENS),
        "CONFIG__AI_TIMEOUT": str(timeout),
        "CONFIG__DUPLICATE_PROMPT_EXAMPLES": "true",  # its setting for weaker models
        "CONFIG__PROPAGATE_TOOL_ERRORS": "true",
        "PR_DESCRIPTION__GENERATE_AI_TITLE": "true",
        "OPENAI__API_BASE": url,
        "OPENAI__KEY": "none",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
        "TIKTOKEN_CACHE_DIR": str(bundled),
    }
    diff, answer = scratch.home / "change.diff", scratch.home / "answer.md"
    diff.write_text(scratch.diff)
    answer.touch()
    command = [program, "--diff-file", diff, "--output", answer, "describe"]
    seconds, _, failure = _time(command, scratch.folder, {**scratch.env, **settings}, timeout)
    # Its placeholder stands where the model's reply had no title.
    title = answer.read_text().partition("\n")[0]
    return seconds, "" if title == "Local diff review" else title, failure


def _time(
    command: Sequence[str | Path], folder: Path, env: Mapping[str, str], timeout: int
) -> tuple[float, str, str]:
    """Seconds, output and the kind of failure, if any."""
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command, cwd=folder, env=env, input=b"", capture_output=True, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        return time.perf_counter() - start, "", "timeout"
    seconds = time.perf_counter() - start
    if done.returncode:
        print((done.stderr or done.stdout).decode(errors="replace")[-300:], file=sys.stderr)
        return seconds, "", f"exit status {done.returncode}"
    return seconds, done.stdout.decode(errors="replace"), ""
