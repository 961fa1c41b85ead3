"""How the options of `train` become a recipe."""

import click
import pytest

from patchexplainer.bot.cli.train_options import make_recipe
from patchexplainer.model.training.recipe import USUAL_CLUSTERS, Recipe

USUAL = {"preset": "default", "adapter": None, "from_base": False}


def test_a_cluster_position_of_after_still_turns_clusters_on():
    recipe = make_recipe(None, USUAL | {"cluster_position": "after"})
    assert recipe == Recipe(clusters=USUAL_CLUSTERS)


def test_a_cluster_position_of_before_is_refused():
    with pytest.raises(click.UsageError, match="leave it out"):
        make_recipe(None, USUAL | {"cluster_position": "before"})


@pytest.mark.parametrize(
    ("given", "clusters"),
    [
        ({}, 0),
        ({"cluster_weight": 0.5}, 32),
        ({"algorithm": "dbscan", "clusters": 4}, 4),
        ({"preset": "codet5"}, 32),
    ],
)
def test_the_cluster_objective_is_used_when_asked_for(given, clusters):
    assert make_recipe(None, USUAL | given).cluster_tokens == clusters
