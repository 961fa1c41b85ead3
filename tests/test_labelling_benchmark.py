from click.testing import CliRunner

from benchmarks import labelling


def test_each_pull_request_is_labelled_from_those_before_it(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "WARM_UP", 20)
    repo.commit("Start the project", {"cache.py": ""})
    fix, docs = ("fix: stop a crash", "cache.py"), ("docs: explain", "docs/use.md")
    pulls = [(*fix, "bug", "author"), (*docs, "documentation", "author")] * 11
    pulls += [(*fix, "bug", "renovate[bot]"), (*docs, "question", "author")]
    lines = []
    for number, (title, path, label, author) in enumerate(pulls, 1):
        commit = repo.commit(f"{title} (#{number})", {path: f"{number}\n"}, author)
        lines.append(f"acme/repo\t{commit}\t{label}\n")
    (tmp_path / "rows.tsv").write_text("".join(lines))
    arguments = [str(tmp_path / "rows.tsv"), "--clones", str(repo.path)]
    result = CliRunner().invoke(labelling.main, arguments, catch_exceptions=False)
    assert result.stdout.splitlines()[2] == "| acme/repo | 3 | 100% | 67% (2 of 3) | 33% |"
