from pathlib import Path

import pytest

from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.rows import read_rows

HEADER = "repository\tcommit\tkind\ttheirs\n"


@pytest.fixture
def read(tmp_path):
    def rows(text, columns=("theirs",), encoding="utf-8"):
        (tmp_path / "rows").write_bytes(text.encode(encoding))
        return read_rows(tmp_path / "rows", columns)

    return rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        HEADER + 'acme/app\tabc1234\tpull\t"a", then b',
        HEADER + 'acme/app\tabc1234\tpull\t"""a"", then b"\n\t\t\t\n',
        'Commit,Repository,Kind,Theirs\r\nABC1234,acme/app,Pull,"""a"", then b"\r\n',
        'Sample\n\nrepository;commit;kind;theirs\nacme/app;abc1234;pull;"""a"", then b"\n' + "\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(read, text, encoding):
    (row,) = read(text, encoding=encoding)
    assert (row.repository, row.commit, row.kind) == ("acme/app", "abc1234", "pull")
    assert row.columns == {"theirs": '"a", then b'}


def test_an_open_quotation_mark_does_not_swallow_later_rows(read):
    rows = read(HEADER + 'acme/app\tabc1234\t\t"cut off\nacme/app\tabc1235\t\tnext\n')
    assert [(row.kind, row.columns["theirs"]) for row in rows] == [
        ("diff", '"cut off'),
        ("diff", "next"),
    ]


def test_a_repeated_change_counts_once(read):
    assert len(read(HEADER + "acme/app\tabc1234\n" * 2)) == 1


def test_clones_are_found_by_a_pattern_or_under_a_folder(read):
    (row,) = read(HEADER + "acme/app\tabc1234\n")
    assert row.clone("src/{owner}+{name}/repo") == Path("src/acme+app/repo")
    assert row.clone("src") == Path("src/acme/app")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        ("acme/app\tabc1234\n", "needs a header"),
        (HEADER, "lists no changes"),
        ("repository\tcommit\nacme/app\tabc1234\n", "no column 'theirs'"),
        (HEADER + "\nacme/app\t1.2E+39\n", "line 3 .* not a commit id"),
        (HEADER + "../app\tabc1234\n", "should be OWNER/NAME"),
        (HEADER + "acme/app\tabc1234\tmerge\n", "should be 'diff' or 'pull'"),
        (HEADER + "acme/app\tabc1234\tdiff\ta\tb\n", "has 5 cells"),
    ],
)
def test_a_wrong_list_names_its_fault(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("gap", ["\n", "\r\n", " \n\n "])
def test_a_line_break_in_a_quoted_cell_is_a_space(read, separator, gap):
    table = [
        ["repository", f'"a{gap}note"', "commit", "theirs"],
        ["acme/app", "", "abc1234", f'"Add a ""small""{gap}cache"'],
        ["acme/app", "", "abc1235", "next"],
    ]
    rows = read("\r\n".join(map(separator.join, table)))
    assert [row.columns["theirs"] for row in rows] == ['Add a "small" cache', "next"]
    assert rows[1].place.startswith(f"line {3 + 2 * gap.count(chr(10))} ")
