from patchexplainer.model.records import CommitFile
from tests.context.account.branches import PATH, branch, code

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def test_a_commit_knows_which_of_its_lines_and_names_are_left():
    first, second = branch(
        ("Add max_age and max_size", code("max_age = 1\n", "max_size = 2\n")),
        ("Drop max_size", code("  max_age = 1\n")),
    ).words.commits
    assert (first.files, first.lost) == ((CommitFile(PATH, 2, 0, kept=1),), ("max_size",))
    assert (second.files, second.lost) == ((CommitFile(PATH, 1, 2, kept=1),), ("max_size",))
    assert (first.undoes, second.undoes) == ((), ("max_size",))


def test_a_secret_that_a_later_commit_removed_reaches_no_context():
    context = branch(
        (f"Log in with {TOKEN}", code(f"key = '{TOKEN}'\n") | {f"keys/{TOKEN}.txt": "x\n"}),
        ("Read the key from the environment", code("key = read_key()\n")),
    )
    assert len(context.words.commits[0].files) == 2
    assert TOKEN not in repr(context)
