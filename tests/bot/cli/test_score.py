import json
import subprocess
import sys

import pytest

from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.text_files import read_pairs
from tests.repos import run_cli

REFERENCES = ["Fix the café's menu", "net: retry on timeout"]
PREDICTIONS = ["Fix the café's menu", "Bump a version"]


@pytest.fixture
def files(tmp_path):
    def write(references, predictions):
        paths = tmp_path / "references.txt", tmp_path / "predictions.txt"
        for path, content in zip(paths, (references, predictions), strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return paths

    return write


def score(paths, *options):
    return run_cli("score", "--references", paths[0], "--predictions", paths[1], *options)


def test_json_is_one_line_of_six_scores(files):
    result = score(files("\n".join(REFERENCES), "\n".join(PREDICTIONS)), "--json")
    (line,) = result.stdout.splitlines()
    scores = json.loads(line)
    assert result.stderr == ""
    assert scores["bleu"] == scores["rouge_l"] == scores["exact_match"] == 50
    assert set(scores) - {"bleu", "rouge_l", "exact_match"} == {
        "meteor",
        "semantic_similarity",
        "edit_similarity",
    }
    assert all(45 < value < 70 for value in scores.values())


def test_the_table_names_the_variants_and_warns_of_row_numbers(files):
    result = score(files("Fix it\nAdd it\n", "0\tFix it\n1\tAdd it\n"), "--no-semantic")
    assert "B-Norm" in result.stdout and "without synonyms" in result.stdout
    assert "SemSim" not in result.stdout
    assert "predictions.txt begin with a row number" in result.stderr


def test_unequal_lengths_are_refused_in_one_line(files):
    result = score(files("a\nb\nc\n", "a\nb\n"))
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert "has 3 lines" in line and "has 2;" in line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("last_newlines", [0, 1, 3])
def test_files_read_the_same_however_they_were_saved(files, encoding, newline, last_newlines):
    saved = (newline.join(PREDICTIONS) + newline * last_newlines).encode(encoding)
    assert read_pairs(*files("\n".join(REFERENCES), saved)) == (REFERENCES, PREDICTIONS)


def test_empty_predictions_keep_their_rows(files):
    assert read_pairs(*files("a\nb\nc\n", "\nb\n\n"))[1] == ["", "b", ""]


def test_only_line_endings_end_a_row(files):
    assert read_pairs(*files("a\fb\u2028c\n", "a\n"))[0] == ["a\fb\u2028c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "no titles"), (b"PK\x03\x04\x14\0\0\0", "not a text file"), ("a" * 20_001, "line 1")],
    ids=["empty", "binary", "long"],
)
def test_unusable_files_are_refused(files, content, message):
    with pytest.raises(InputError, match=message):
        read_pairs(*files(content, "a\n"))


def test_an_install_without_torch_scores_the_rest_and_says_so(files):
    hidden = "sys.modules.update(dict.fromkeys(['torch', 'transformers', 'sklearn', 'scipy']))"
    program = f"import sys; {hidden}; from patchexplainer.bot.cli.main import main; main()"
    references, predictions = files("\n".join(REFERENCES), "\n".join(PREDICTIONS))
    arguments = ["score", "--references", references, "--predictions", predictions, "--json"]
    result = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    scores = json.loads(result.stdout)
    assert list(scores) == ["bleu", "meteor", "rouge_l", "exact_match", "edit_similarity"]
    (line,) = result.stderr.decode().splitlines()
    assert "needs the `train` extra" in line
