"""Mining an installed organisation, against the GitHub stand-in."""

from patchexplainer.model.data.dataset import read_examples
from patchexplainer.model.text.body import apply_description
from tests.repos import Repo, run_cli
from tests.standin.server import StandIn


def host(hub, path, name, **details):
    repo = Repo(path / name)
    repo.commit("Lay out the project", {"a.py": "x = 0\n"})
    return hub.add(name, repo, **details)


def steps(name):
    return [(f"Start on {name} here", {name: "x = 1\n"}), (f"Finish {name} off", {name: "x = 2\n"})]


def test_an_organisation(tmp_path):
    with StandIn() as hub:
        app = host(hub, tmp_path, "acme/app")
        edited = app.open("wip", steps("a.py"), body="It was slow.")
        edited.merge("squash")
        edited.title = "Add a small cache"
        app.open("Name no single commit", steps("b.py")).merge("rebase")
        app.open("Bump a dependency again", steps("c.py"), author="renovate[bot]").merge("merge")
        ours = apply_description("", "It leaked.", "")
        app.open("Take our own suggestion", steps("d.py"), body=ours).merge("merge")
        secret = host(hub, tmp_path, "acme/secret", private=True)
        secret.open("Close the idle socket", steps("a.py"), author=None).merge("merge")
        hub.add("acme/empty", Repo(tmp_path / "empty"))
        host(hub, tmp_path, "other/app").open("Belong to another owner", steps("a.py")).merge()
        options = ["-o", tmp_path / "set", "-j", 1]
        refused = run_cli("mine", "--organisation", "absent", *options, env=hub.env())
        result = run_cli("mine", "--organisation", "acme", *options, env=hub.env())
    assert (refused.returncode, result.returncode) == (2, 0), result.stderr
    assert "not installed on absent" in refused.stderr
    found = list(read_examples(tmp_path / "set"))
    assert [(e.repository, e.private, e.kind, e.title, e.body) for e in found] == [
        ("acme/app", False, "commit", "Finish b.py off", ""),
        ("acme/app", False, "commit", "Start on b.py here", ""),
        ("acme/app", False, "pull", "Add a small cache", "It was slow."),
        ("acme/secret", True, "pull", "Close the idle socket", ""),
    ]
