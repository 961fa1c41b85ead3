"""Read one side of a hunk as statements, without a grammar: a hunk is rarely valid code."""

import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from posixpath import splitext

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'(?!\w)|`[^`]*+`"""
_OPERATOR = r"===|!==|\?\?=|\.\.\.|[-+*/|&=!<>:%^]=|&&|\|\||\?\?|\?\.|->|=>|::|\+\+|--"
TOKEN = re.compile(rf"{_STRING}|\d[\w.]*+|@?@?[\w$]++|//|/\*|{_OPERATOR}|\S")
OPENERS, CLOSERS = "([{", ")]}"

_SLASH_COMMENTS = frozenset(
    re.findall(
        r"\S+",
        ".c .h .cc .cpp .cxx .hpp .hh .m .mm .java .go .rs .js .jsx .mjs .cjs .ts .tsx .mts .cts "
        ".cs .php .kt .kts .swift .scala .dart .gradle .groovy .proto .zig .css .scss .jsonc "
        ".json5",
    )
)
# Elsewhere a line that starts with a dot or a bar is an entry of its own.
_CHAINING = _SLASH_COMMENTS | {".py", ".pyi", ".pyx", ".rb", ".rake"}
_DIRECTIVE = re.compile(r"#(?:!?\[|if|el|endif|define|undef|include|pragma|nullable)")
_IMPORT = re.compile(
    r"(?:import|package|require|require_relative|extern crate|(?:pub(?:\(\w+\))? )?use)\s"
    r"|from\s\S+\simport\s|using\s(?:static\s)?[\w.]+(?:\s=\s[\w.]+)?$|#\s*include\b"
    r"|(?:[\w.]+ )?\"[\w./-]+\"$|\} from [\"']"
)
_DOC_END = re.compile(r'"""|^\s*+(?://[/!]|\*/|/\*\*)')
_PROSE = re.compile(r"(?:^|\s)(?:[A-Za-z][a-z']*,? ){5}")
_KEYWORDS = re.compile(r"[=({;]|\b(?:if|for|return|public|private|static|class|raise|assert)\b")
_LEADS_ON = frozenset(["&&", "||", ".", "?.", "?", "+", "??", "and", "or", "|", "->", ":"])
_TRAILS_ON = frozenset(["&&", "||", "=", "+", ".", "\\", "??", "and", "or"])
_JOINT = re.compile(r"(?<=[(\[])\n|,?\n(?=[)\]])|\n(?=\??\.[A-Za-z])|\\\n")
_MOST_LINES = 12
_LONGEST_LINE = 400


@dataclass(frozen=True, slots=True)
class Statement:
    """A statement, or the line that opens a block, with its wrapped lines joined."""

    text: str
    tokens: tuple[str, ...]
    indent: int
    line: int
    last: int
    is_whole: bool  # it neither opens a block nor runs past the hunk
    run: int = 0  # numbers the runs of changed lines in a file
    is_touched: bool = True  # a changed line is among its own

    @property
    def is_import(self) -> bool:
        return bool(_IMPORT.match(self.text))

    @property
    def is_prose(self) -> bool:
        """A line of a comment or string that opens above the hunk."""
        bare = re.sub(r"(?<=\w)\.(?= |$)", "", re.sub(_STRING, "", self.text))
        return bool(_PROSE.search(re.split(r"[=({:]", f"{bare} ")[0]))

    @property
    def is_check(self) -> bool:
        return not {"if", "elif", "elsif", "unless"}.isdisjoint(self.tokens)

    @property
    def is_trivial(self) -> bool:
        words = [token for token in self.tokens if re.search(r"\w", token)]
        return not words or words in (["end"], ["else"], ["try"], ["pass"], ["begin"], ["endif"])


@dataclass(frozen=True, slots=True)
class Comment:
    """Adjacent comment lines without their markers. An empty line separates paragraphs."""

    lines: tuple[str, ...]
    line: int  # the last
    is_doc: bool  # marked as documentation, as a docstring or `///` is


def read_side(path: str, lines: Sequence[str], start: int) -> tuple[list[Statement], list[Comment]]:
    """The statements and the comments of consecutive lines of one version of a file."""
    code_lines: list[tuple[int, str]] = []
    comments: list[tuple[list[str], int]] = []
    for number, (text, remark) in enumerate(_split_comments(path, lines), start):
        if text.strip():
            code_lines.append((number, text))
        if remark is None:
            continue
        # A comment that trails code neither continues one nor is continued.
        is_apart = any(line >= number - 1 for line, _ in code_lines[-1:])
        joins = comments and comments[-1][1] == number - 1 and not is_apart
        gathered = comments.pop()[0] if joins else []
        gathered.append(remark.strip())
        comments.append((gathered, number))
    found = [
        Comment(tuple(text), end, bool(_DOC_END.search(lines[end - start])))
        for text, end in comments
    ]
    return list(_join(code_lines, is_code=splitext(path)[1] in _CHAINING)), found


def depth_change(token: str) -> int:
    return (token in OPENERS) - (token in CLOSERS) if len(token) == 1 else 0


def is_balanced(tokens: Sequence[str]) -> bool:
    depth = 0
    for token in tokens:
        depth += depth_change(token)
        if depth < 0:
            return False
    return depth == 0


def _split_comments(path: str, lines: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """Each line's code, and its comment if it has one."""
    suffix = splitext(path)[1]
    slashes = suffix in _SLASH_COMMENTS
    closer = _open_at_start(lines) if suffix in (".py", ".pyi", ".pyx") else ""
    for whole in lines:
        line = whole[:_LONGEST_LINE]
        bare = line.strip()
        if not closer and (opener := re.match(r'r?"""|<!--' + (r"|/\*+" if slashes else ""), bare)):
            closer = {'"': '"""', "-": "-->", "*": "*/"}[opener[0][-1]]
            bare = bare[opener.end() :]
        if closer:
            remark, closed, _ = bare.partition(closer)
            yield "", remark.removeprefix("*")
            closer = "" if closed else closer
        elif slashes and re.match(r"\*(?:\s|/|$)", bare):
            yield "", bare[1:].removeprefix("/").removesuffix("*/")
        elif _PROSE.match(bare) and not _KEYWORDS.search(bare) and suffix.startswith(".py"):
            yield "", bare
        else:
            text, note = _split_line(line, ("//", "/*") if slashes else ("#",))
            yield ("", bare) if suffix in (".py", ".pyi") and _is_no_python(text) else (text, note)


def _is_no_python(text: str) -> bool:
    """Two names in a row: a line of a docstring that opens above the hunk."""
    names = [
        token.isidentifier() and not (keyword.iskeyword(token) or keyword.issoftkeyword(token))
        for token in TOKEN.findall(text)
    ]
    return text.lstrip().startswith(".. ") or any(map(all, pairwise(names)))


def _open_at_start(lines: Sequence[str]) -> str:
    """A hunk that starts inside a docstring meets a closing quote first."""
    for number, line in enumerate(lines):
        if '"""' in line:
            before = next((text for text in reversed(lines[:number]) if text.strip()), ":")
            closes = line.rstrip().endswith('"""') and line.count('"""') == 1
            return '"""' if closes and not before.rstrip().endswith(":") and "=" not in line else ""
    return ""


def _split_line(line: str, markers: tuple[str, ...]) -> tuple[str, str | None]:
    for token in TOKEN.finditer(line):
        start = token.start()
        if token[0] in markers and not line[start - 1 : start].strip():
            if _DIRECTIVE.match(line, start) or (token[0] == "/*" and not line.endswith("*/")):
                continue
            return line[:start], line[token.end() :].lstrip("/!#").removesuffix("*/")
    return line, None


def _join(lines: list[tuple[int, str]], *, is_code: bool) -> Iterator[Statement]:
    tokenized = [TOKEN.findall(text) for _, text in lines]
    start, depth = 0, 0
    for index, tokens in enumerate(tokenized):
        depth += sum(map(depth_change, tokens))
        following = tokenized[index + 1][0] if index + 1 < len(lines) else ""
        opens_block = tokens[-1] == "{" or tokens in (["import", "("], ["const", "("], ["var", "("])
        led_on = is_code and following in _LEADS_ON and tokens[-1] not in (",", ";")
        trails_on = tokens[-1] in _TRAILS_ON and (
            is_code or tokens[-1] != "="
        )  # or a value is empty
        goes_on = depth > 0 or led_on or trails_on or lines[index][1].endswith(" ?")
        if following and goes_on and not opens_block and index - start < _MOST_LINES:
            continue
        text = "\n".join(" ".join(line.split()) for _, line in lines[start : index + 1])
        text = _JOINT.sub("", text).replace("\n", " ")
        text = text.rstrip(";, ").removesuffix("{").rstrip() or text
        number, first = lines[start][0], lines[start][1].expandtabs(4)
        indent = len(first) - len(first.lstrip())
        is_whole = depth == 0 and not (goes_on or opens_block)
        yield Statement(text, tuple(TOKEN.findall(text)), indent, number, lines[index][0], is_whole)
        start, depth = index + 1, 0
