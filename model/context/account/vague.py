"""Subjects that say no more than `wip`, in any language.

No list holds every language's words for "some fixes". But such subjects are short, and name
nothing that is in the change, so a subject of one or two words has to show that it does.
"""

from patchexplainer.model.records import Context
from patchexplainer.model.text.vocabulary import CLAIMS, GENERIC
from patchexplainer.model.text.words import stems, word_count

_EMPTY = frozenset(
    stems(
        "wip fix fixes fixup bugfix hotfix update change edit tweak stuff thing misc minor small "
        "few tmp temp try attempt again another oops work progress cleanup clean test bug issue "
        "code patch commit add added remove refactor improve improvement done final finish new "
        "file draft todo foo asdf save checkpoint nit lint linter format formatting fmt style "
        "typo ci build error feedback comment make pass happy please now better it one quick "
        "little bit various further other first initial version last minute main master dev "
        "develop feature branch pr simplify tidy correct adjust adjustment modify modification "
        # "One more try" and "a few small fixes" are long enough to pass for a statement.
        "noch ein eine einmal paar weitere weiterer kleine kleinere versuch änderungen korrekturen "
        "encore un une autre quelques petites essai otro otra vez más algunos pequeños intento "
        "cambios arreglos mais uma alguns pequenos tentativa ajustes еще ещё одна раз несколько "
        "мелких мелкие попытка правок правки"
    )
)
# Openings of a subject whose author does not yet know whether it works.
_TENTATIVE = (
    *("try ", "trying ", "tried ", "attempt ", "attempting ", "attempted ", "experiment "),
    *("maybe ", "perhaps ", "hopefully ", "possible fix", "potential fix", "let's ", "see if "),
    *("tentative ", "tentativa ", "essai ", "intento ", "probando ", "versuch ", "попытка "),
    *("пробую ", "尝试", "試しに"),
)
# "Try the next mirror when one fails" is what the program does.
_CONDITIONS = frozenset("when if before after first until unless once twice".split())
_SEARCHED_FILES = 8


def is_tentative(text: str) -> bool:
    lower = text.lower()
    if lower.endswith(("?", "？")) and (lower[-2:-1].isalpha() or lower[-2:-1] == " "):
        return not text[:-1].rpartition(" ")[2].count("_")  # Ruby's `valid_key?` asks nothing
    return lower.startswith(_TENTATIVE) and _CONDITIONS.isdisjoint(lower.split())


def named_in(text: str) -> list[str]:
    """The stems that could name something."""
    return [word for word in stems(text) if word not in _EMPTY and not word.isdigit()]


def is_too_short(text: str, context: Context | None, *, has_prefix: bool) -> bool:
    """`правки`, `バグ修正` and `arreglos varios` are, and `corrige evict_expired` is not."""
    length = word_count(text)
    if length < 2 and not has_prefix:
        return True
    is_english = not (GENERIC | CLAIMS).isdisjoint(stems(text)) and "correct" not in stems(text)
    if length >= 3 or is_english or context is None:
        return False
    shown = opening_text(context)
    return not any(len(word) > 2 and word in shown for word in named_in(text))


def opening_text(context: Context) -> str:
    """The paths and first lines of the most important files, in lower case."""
    files = context.files[:_SEARCHED_FILES]
    lines = (line for file in files for hunk in file.hunks[:20] for line in hunk.lines[:100])
    places = (place for file in files for place in (file.path, *file.scopes))
    return "\n".join((*places, *lines)).lower()
