"""The sentences of a title and a body in which the author may speak of this change."""

from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

from patchexplainer.model.context.account.subjects import subject_parts
from patchexplainer.model.records import Context
from patchexplainer.model.text.markup import plain
from patchexplainer.model.text.sentences import LONGEST_SENTENCE, sentences
from patchexplainer.model.text.template import own_words


@dataclass(frozen=True, slots=True)
class Said:
    quote: str  # as the author wrote it, on one line
    text: str  # without Markdown or a title's prefix


def said(context: Context) -> Iterator[Said]:
    title = context.words.title
    yield Said(title, plain(subject_parts(title)[1]))
    body = own_words(context.words.body, context.template)
    quoted = 0
    for token in MarkdownIt("commonmark").disable("inline").parse(body):
        quoted += token.nesting * (token.tag == "blockquote")
        if token.type == "inline" and not quoted:
            short = (each for each in sentences(token.content) if len(each) <= LONGEST_SENTENCE)
            yield from (Said(each, plain(each)) for each in short)
