"""The languages that are parsed. Each is a row here and a query file in `queries/`.

A query file has two parts. The first captures each definition as its kind (`@function`, `@class`
and so on) with its `@name`; where two patterns capture one name, the earlier wins. The second,
after the line `; flow`, captures what `flow.py` lists.
"""

from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from importlib.resources import files
from posixpath import splitext

import tree_sitter


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    queries: str  # names of query files
    closures: str = ""  # node types of functions without a name
    hiding: str = ""  # other node types whose definitions have no name that callers could use
    test_name: str = ""  # matches the name of a test function, in a test file
    test_mark: str = ""  # found in the annotations of a test function
    entry: str = "language"  # the function of the grammar's package that returns it
    embedded: bool = False  # only the file's script blocks are in this language


_C = Language("c", "c", hiding="compound_statement parameter_list")
_CPP = replace(_C, name="cpp", queries="cpp c", closures="lambda_expression")
_JAVASCRIPT = Language(
    "javascript",
    "ecmascript javascript",
    closures="arrow_function function_expression generator_function function_declaration",
    hiding="object type_annotation type_arguments union_type intersection_type",
)
_TYPESCRIPT = replace(
    _JAVASCRIPT, name="typescript", queries="ecmascript typescript", entry="language_typescript"
)
_LANGUAGES = {
    ".c .h": _C,
    ".cc .cpp .cxx .hh .hpp .hxx": _CPP,
    ".js .jsx .mjs .cjs": _JAVASCRIPT,
    ".ts .mts .cts": _TYPESCRIPT,
    ".tsx": replace(_TYPESCRIPT, entry="language_tsx"),
    ".vue .svelte": replace(_TYPESCRIPT, queries="ecmascript typescript component", embedded=True),
    ".py .pyi": Language("python", "python", test_name=r"test(?:_|[A-Z]|$)"),
    ".java": Language(
        "java",
        "java",
        closures="lambda_expression static_initializer",
        hiding="object_creation_expression enum_constant",
        test_name=r"test[A-Z_]",
        test_mark=r"@(?:\w+\.)*(?:Parameterized|Repeated)?Test(?:Factory)?\b",
    ),
    ".go": Language(
        "go",
        "go",
        closures="func_literal",
        hiding="field_declaration var_spec",
        test_name=r"(?:Test(?!Main$)|Fuzz)(?![a-z])",
    ),
    ".rs": Language(
        "rust",
        "rust",
        closures="closure_expression",
        hiding="block enum_variant",
        test_mark=r"#\[(?:\w+::)*(?:test|rstest|test_case)\b",
    ),
    ".cs": Language(
        "c_sharp",
        "c_sharp",
        closures="lambda_expression anonymous_method_expression operator_declaration",
        test_mark=r"[\[,]\s*(?:\w*Fact|\w*Theory|Test|TestCase|(?:Data)?TestMethod)\s*[\](,]",
    ),
    ".rb .rake": Language("ruby", "ruby", closures="do_block block lambda", test_name="test_"),
    ".php": Language(
        "php",
        "php",
        closures="anonymous_function",
        hiding="anonymous_class",
        test_name=r"test[A-Z_]",
        test_mark=r"#\[Test\]|@test\b",
        entry="language_php",
    ),
    ".kt .kts": Language(
        "kotlin",
        "kotlin",
        closures="lambda_literal anonymous_function anonymous_initializer getter setter",
        hiding="object_literal enum_entry",
        test_mark=r"@(?:Parameterized|Repeated)?Test\b",
    ),
    ".swift": Language(
        "swift",
        "swift",
        closures="lambda_literal subscript_declaration deinit_declaration willset_didset_block",
        hiding="statements",
        test_name=r"test[A-Z_]",
        test_mark=r"@Test\b",
    ),
    ".scala": Language(
        "scala",
        "scala",
        closures="lambda_expression",
        hiding="block indented_block instance_expression given_definition",
        test_mark=r"@Test\b",
    ),
    ".dart": Language("dart", "dart", closures="function_expression", hiding="function_body"),
}
_BY_SUFFIX = {suffix: row for suffixes, row in _LANGUAGES.items() for suffix in suffixes.split()}
_CPP_OPENINGS = ("class ", "namespace ", "namespace{", "template<", "template <", "public:")


def language_of(path: str, text: str = "") -> Language | None:
    suffix = splitext(path)[1].lower()
    lines = text.split("\n") if suffix == ".h" else ()
    is_cpp = any(f"{line.strip()} ".startswith(_CPP_OPENINGS) for line in lines)
    return _CPP if is_cpp else _BY_SUFFIX.get(suffix)


@cache
def grammar(language: Language) -> tree_sitter.Language:
    package = import_module(f"tree_sitter_{language.name}")
    return tree_sitter.Language(getattr(package, language.entry)())


@cache
def query(language: Language, *, flow: bool) -> tree_sitter.Query:
    folder = files(__package__) / "queries"
    texts = [(folder / f"{name}.scm").read_text("utf-8") for name in language.queries.split()]
    parts = [text.partition("\n; flow\n")[2 if flow else 0] for text in texts]
    return tree_sitter.Query(grammar(language), "\n".join(parts))
