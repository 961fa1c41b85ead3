from dataclasses import replace

from patchexplainer.model.adapters.comparison import Measure
from patchexplainer.model.context.ranker import shipped
from patchexplainer.model.data.dataset import write_examples
from patchexplainer.model.records import Edit
from patchexplainer.model.training.held_out import divide_whole
from patchexplainer.model.training.rankers import edits
from patchexplainer.model.training.rankers.refitting import refit, refit_rankers
from tests.training.examples import examples, ranked_example, ranked_examples


def refitted(folder, history, in_use=None):
    write_examples(folder, history, test_share=0)
    return refit_rankers(divide_whole(folder, 100), in_use or {})


def test_a_habit_is_learned_and_shown_on_held_out_changes(tmp_path):
    found = refitted(tmp_path, ranked_examples(100))
    gain = Measure(20, "better", 0, 100, (100, 100))
    assert found.measures == {"edits": gain, "types": gain}
    assert (list(found.kept), found.changes, found.private) == (["edits", "types"], 80, False)
    again = refitted(tmp_path / "again", ranked_examples(100), found.kept)
    assert again.measures["edits"].before == 100


def test_a_ranker_that_is_worse_on_held_out_changes_is_not_kept(tmp_path):
    history = ranked_examples(100)
    newest = [replace(each, title="chore: add Pool") for each in history[:20]]
    found = refitted(tmp_path, newest + history[20:])
    assert (found.measures["edits"].verdict, list(found.kept)) == ("worse", ["types"])


def test_a_few_changes_move_the_shipped_weights_little():
    start = shipped("edits")
    moved = refit(start, [edits.choices(each) for each in ranked_examples(6)])
    moves = [abs(moved.weights[name] - weight) for name, weight in start.weights.items()]
    assert 0 < max(moves) < 0.5 and moves.count(0) > 0.9 * len(moves)


def test_changes_without_edits_or_types_refit_nothing(tmp_path):
    found = refitted(tmp_path, examples(60))
    assert (found.kept, found.measures, found.changes) == ({}, {}, 48)


def test_a_changelog_inside_another_file_is_not_the_main_edit():
    example = ranked_example(0)
    path = example.context.files[0].path
    note = Edit("upkeep", "changed", path, what="changelog", new="Raise max_retries", size=2)
    context = replace(example.context, edits=(*example.context.edits, note))
    labels = [label for _, label in edits.choices(replace(example, context=context))]
    assert labels == [False, True, False]
