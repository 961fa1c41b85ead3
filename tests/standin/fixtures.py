"""Fixtures for tests that talk to GitHub."""

import pytest

from tests.standin.server import StandIn


@pytest.fixture
def hub():
    with StandIn() as standin:
        yield standin
