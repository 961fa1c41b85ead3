"""Rule: tests and documents that a sentence speaks of are in the change, and nobody ran any."""

import re

from patchexplainer.model.claims.edits import squashed
from patchexplainer.model.claims.evidence import Evidence, place_of
from patchexplainer.model.claims.reading import is_english, masked, share_found
from patchexplainer.model.records import FileContext

_RAN = re.compile(
    r"\b(?:tests?|suite|ci|checks|specs|builds?)(?: \w+){0,3}?"
    r" (?:pass(?:e[sd]|ing)?|succeeds?|green)"
    r"(?: \w+ly| as before| on [\w ]+| locally| without [\w ]+)?\W*(?:$|and\b|with\b)"
    r"|^(?:\w+ly |i |we )?(?:tested|verified|validated|confirmed|ran|benchmarked|checked|tried)\b"
    r"|\b(?:ran|built|booted|passed|deployed|completed)"
    r" (?:successfully|fine|cleanly|on (?:an?|real|my)\b)"
    r"|\b(?:was|were|been) (?:\w+ly |\w+-)?(?:tested|verified|benchmarked|checked with)\b"
    r"|\b(?:manually|locally|thoroughly|fully) (?:tested|verified)\b|\btested (?:manual|local)ly\b"
    r"|\b(?:tests?|suite) (?:were|was|have been|has been) (?:run|executed)\b"
    r"|\bwas run (?:locally|.* to (?:confirm|verify|check))"
    r"|\b(?:foram|fueron|ont été) (?:test|execut|ejecut|exécut|prob)|\b(?:validate|lint) passes"
    r"|测试(?:均|已|全部|都)*通过|已(?:在\w{1,14})?(?:测试|验证)|テスト済|動作確認(?:済|しました)"
    r"|테스트\w* (?:통과|완료)|\bgetestet\b|\btests (?:bestehen|laufen)"
    r"|протестирован|тесты проходят",
    re.IGNORECASE,
)
_TESTS = r"\b(?:tests?(?! matrix)|pruebas|testes|тесты?)\b|测试|テスト|테스트"
_TEST_CODE = re.compile(r"(?<![a-z])(?:test|spec\b)|assert|expect\(|e2e|(?-i:Test)", re.IGNORECASE)
_KINDS = {
    "tests": (re.compile(_TESTS, re.I), _TEST_CODE),
    "the README": (re.compile(r"\breadme\b", re.I), re.compile(r"readme", re.I)),
    "the changelog": (
        re.compile(r"\bchangelog\b|\brelease notes?\b", re.I),
        re.compile(r"change|news|history|release", re.I),
    ),
    "documentation": (
        re.compile(r"\b(?:docs|documentation)\b", re.I),
        re.compile(r'(?im)doc|readme|\.(?:mdx?|rst|txt|html)\b|descri|help|^\s*(?://|#|/?\*|""")'),
    ),
}
_NEW_TESTS = re.compile(
    r"\b(?:adds?|added|includes?|new|with|gains?)(?: [\w-]+){0,3} (?:tests?|specs?|test cases?)\b"
    r"|\b(?:tests?|cases)(?: [^ ]+){0,4} (?:are|were|is|was|been) (?:added|included)"
    r"|\b(?:tests?|cases) (?:now |also )?(?:cover|check|verif|ensure|exercise|assert|validat)"
    r"|^an? (?:\w+ )?test \w+s\b|\b(?:covered|tested) by\b|\b(?:nouveaux|des|un) tests? "
    r"|テスト\w{0,2}[をがも](?:追加|新設)|(?:新增|添加|增加|补充)[^。]{0,30}测试"
    r"|测试\w{0,4}覆盖|테스트\w* 추가",
    re.IGNORECASE,
)
_COVERED = re.compile(
    r"\b(?:tests?|cases?)(?: \w+){0,2}?"
    r" (?:for|that|which|cover\w*|check\w*|verif\w+|ensur\w+|assert\w*) (.+)",
    re.IGNORECASE,
)
_SORT = re.compile(r"\b(fuzz|snapshot|stress|bench)\w* tests?\b", re.IGNORECASE)  # these say so
_PURPOSE = re.compile(r"\b(?:so|because|since|which)\b")
_DENIED = re.compile(
    r"\b(?:no|not|without|keine?|sin|sem|aucun|без)\b|未|没有|无|ない|なし|없", re.I
)
_DOES_SIDE_WORK = re.compile(
    r"\b(?:add|includ|updat|cover|new|verif|extend|accompan|gain|check|assert|with"
    r"|test \w+s\b|ensur|exercis)|[^ -~]",
    re.IGNORECASE,
)


def claimed_run(sentence: str, evidence: Evidence) -> str:
    ran = _RAN.search(sentence.replace("`", ""))
    return "claims a test run, which no writer has seen" if ran else ""


def absent_side_work(sentence: str, evidence: Evidence) -> str:
    plain = masked(sentence)
    if _DENIED.search(plain) or not _DOES_SIDE_WORK.search(plain):
        return ""
    told = _PURPOSE.split(plain)[0]  # "so that tests can call it" tells of no test
    for kind, (mention, _) in _KINDS.items():
        if mention.search(told) and not is_touched(kind, evidence):
            return f"speaks of {kind}, which the change does not touch"
    return _absent_tests(sentence, evidence) if _NEW_TESTS.search(plain) else ""


def _absent_tests(sentence: str, evidence: Evidence) -> str:
    """New tests must be among the added lines, and be about what the sentence says."""
    if not has_new_tests(evidence):
        return "says that it adds tests, which it does not"
    subject = _COVERED.search(sentence)
    known = " ".join(f"{place_of(file)} {_added(file)}" for file in _test_files(evidence))
    if (sort := _SORT.search(sentence)) and sort[1].lower() not in known.lower():
        return f"tells of a {sort[1]} test, which the change does not have"
    if subject and is_english(sentence) and share_found(subject[1], squashed(known)) < 0.5:
        return "tells of tests that the change does not have"
    return ""


def has_new_tests(evidence: Evidence) -> bool:
    return any(_gains_tests(file, evidence) for file in _test_files(evidence))


def _test_files(evidence: Evidence) -> list[FileContext]:
    return [
        file
        for file in evidence.context.files
        if file.role == "test" or _TEST_CODE.search(f"{file.path}\n{_added(file)}")
    ]


def _gains_tests(file: FileContext, evidence: Evidence) -> bool:
    """Not if the file's edits only remove, rename or tidy. Any other edit may be a new case."""
    edits = [edit for edit in evidence.context.edits if edit.path == file.path]
    is_upkeep = bool(edits) and all(
        edit.action in ("removed", "renamed") or edit.kind in ("upkeep", "replacement")
        for edit in edits
    )
    return not file.hunks or (file.added > 0 and not is_upkeep)


def _added(file: FileContext) -> str:
    return "\n".join(line for hunk in file.hunks for line in hunk.lines if line[:1] == "+")


def is_touched(kind: str, evidence: Evidence) -> bool:
    sign = _KINDS[kind][1]
    roles = {file.role for file in evidence.context.files}
    if {"tests": "test", "documentation": "docs"}.get(kind) in roles:
        return True
    return any(sign.search(b.text) for b in (evidence.added, evidence.removed, evidence.places))
