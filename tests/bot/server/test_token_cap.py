"""The cap on a day's tokens, as an operator meets it: real processes, `status` and /metrics."""

import json

import pytest

from tests.bot.processes import Server, fetch
from tests.bot.world import review
from tests.repos import run_cli
from tests.writers.chat.server import completion, tell_new_function


@pytest.mark.slow
def test_past_the_cap_the_built_in_writer_answers_and_says_so(hub, project, endpoint, tmp_path):
    def open_pull(name):
        code = f"def {name}():\n    return 0\n"
        pull = project.open("wip", [(f"Add {name} to the store", {f"{name}.py": code})])
        hub.send(hub.event(pull, "opened"))
        server.wait_for(lambda: len(server.records("job done")) == pull.number)
        return review(pull)

    endpoint.reply = lambda asked: completion(
        tell_new_function(asked), prompt_tokens=40, completion_tokens=50_000
    )
    endpoint.on_request = lambda: server.wait_for(lambda: len(endpoint.asked) >= 2)
    with Server(hub, tmp_path, **endpoint.settings, daily_tokens=100_000) as server:
        assert "any, checked against the change" in open_pull("count_entries")
        capped = open_pull("drop_entries")
        metrics = fetch(server.metrics_port, "/metrics").splitlines()
    assert len(endpoint.asked) == 2  # the first pull request's suggestion and audit
    assert "the built-in model, because today's cap on the chat model's tokens is reached" in capped
    assert "any, checked" not in capped
    assert {
        'patchexplainer_tokens_total{direction="reply",purpose="audit"} 50000.0',
        "patchexplainer_tokens_today 100080.0",
        "patchexplainer_tokens_daily_cap 100000.0",
        "patchexplainer_tokens_cap_reached 1.0",
        'patchexplainer_titles{outcome="offered",writer="chat"} 1.0',
        'patchexplainer_titles{outcome="offered",writer="built-in"} 1.0',
    } <= set(metrics)
    env = hub.env(home=tmp_path / "home")  # without the workers' settings
    status = run_cli("status", env=env).stdout
    assert "100,080 today (UTC); the cap is 100,000" in status and "\nCap reached " in status
    assert json.loads(run_cli("status", "--json", env=env).stdout)["tokens"]["cap_reached"] is True
