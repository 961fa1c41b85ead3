from patchexplainer.model.claims.findings import find
from tests.writers.chat.changes import upload


def test_a_false_title_and_an_untold_removal_are_found():
    found = find(upload(title="Add `resume_upload`", body="Adds `split_chunks`."))
    assert [each.rule for each in found] == ["missing-change", *["untold-break"] * 2]
