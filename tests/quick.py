"""The quick selection, which plain `pytest` runs. Given a path, as in `pytest tests`, all runs.

It leaves out the files below, unimported since many import torch, and tests that are marked `slow`.
"""

from pathlib import Path

import pytest

# Most of their tests need a model, a browser, our commands as processes, or many requests.
SLOW_PATHS = [
    Path(__file__).parent / name
    for name in """
    adapters backends/int8 backends/test_engines.py backends/test_hardware.py
    bot/cli bot/registration bot/server/test_faults.py bot/server/test_processes.py
    bot/test_action.py bot/test_end_to_end.py bot/test_image.py bot/test_mining.py
    bot/test_plain_install.py
    bot/github bot/worker git/test_branches.py
    bot/pulls/test_authors_words.py bot/pulls/test_interleaving.py bot/pulls/test_options.py
    released test_benchmarks.py training/test_data.py training/test_run.py
    writers/chat/test_real_models.py writers/test_releases.py
    """.split()
]
SLOW_FIXTURES = {"tiny_model", "new_postgres"}


def _is_quick(config):
    return config.args_source is not pytest.Config.ArgsSource.ARGS


def _is_slow(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return bool(
        item.get_closest_marker("slow")
        or SLOW_FIXTURES.intersection(item.fixturenames)
        or parameters.get("storage") == "postgresql"
    )


def pytest_ignore_collect(collection_path, config):
    return (_is_quick(config) and collection_path in SLOW_PATHS) or None


def pytest_collection_modifyitems(config, items):
    if _is_quick(config):
        config.hook.pytest_deselected(items=list(filter(_is_slow, items)))
        items[:] = [item for item in items if not _is_slow(item)]
