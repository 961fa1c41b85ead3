"""An adapter's comparison with the one before it, in words."""

from collections.abc import Iterator
from textwrap import indent

from patchexplainer.model.adapters.comparison import Comparison, Measure, Sample, Verdict
from patchexplainer.model.training.held_out import ONE_IN, USUAL_HELD_OUT

VERDICTS: dict[Verdict, str] = {
    "better": "better",
    "worse": "worse",
    "unclear": "no clear difference",
    "too_few": "too little data to tell",
}
RANKER_NAMES = {"edits": "main edit", "types": "type"}


def report(comparison: Comparison) -> str:
    parts = [f"Before: {comparison.against or 'the shipped adapter'}. After: the new adapter."]
    if comparison.held_out:
        parts += ["\n".join(aligned(list(_rows(comparison))))]
        parts += map(_sample, comparison.samples)
    return "\n\n".join([*parts, "\n".join(_conclusions(comparison))])


def summary(comparison: Comparison) -> str:
    """The clear differences, or else the verdict on titles."""
    measures = {"titles": comparison.titles}
    measures |= {RANKER_NAMES.get(name, name): comparison.rankers[name] for name in comparison.kept}
    clear = [f"{n} {m.verdict}" for n, m in measures.items() if m.verdict in ("better", "worse")]
    return ", ".join(clear) or VERDICTS[comparison.titles.verdict]


def aligned(rows: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _rows(comparison: Comparison) -> Iterator[tuple[str, ...]]:
    yield "HELD OUT", "CHANGES", "BEFORE", "AFTER", "GAIN (95% INTERVAL)", ""
    yield "Titles, BLEU", *_figures(comparison.titles)
    for name, measure in comparison.rankers.items():
        yield f"Right {RANKER_NAMES.get(name, name)}, %", *_figures(measure)


def _figures(measure: Measure) -> tuple[str, ...]:
    if not measure.count:
        return "0", "-", "-", "-", VERDICTS[measure.verdict]
    gain = f"{measure.after - measure.before:+z.1f}"
    if measure.interval:
        gain += " ({:+z.1f} to {:+z.1f})".format(*measure.interval)
    before, after = f"{measure.before:.1f}", f"{measure.after:.1f}"
    return f"{measure.count:,}", before, after, gain, VERDICTS[measure.verdict]


def _sample(sample: Sample) -> str:
    texts = {"written": sample.written, "before": sample.before, "after": sample.after}
    lines = [f"The {sample.part} of {sample.repository} {sample.commit[:8]}"]
    for label, text in texts.items():
        body = "\n".join(filter(str.strip, text.splitlines())) or "(none)"
        lines.append(f"  {label:<9}{indent(body, ' ' * 11).lstrip()}")
    return "\n".join(lines)


def _conclusions(comparison: Comparison) -> Iterator[str]:
    if not comparison.held_out:
        yield (
            "No change was held out, so there is too little data to tell whether it helped. "
            + _advice(comparison.titles)
        )
        return
    yield _on_titles(comparison)
    for name, measure in comparison.rankers.items():
        refused = "not kept, as it scored lower" if measure.interval else "not kept"
        kept = "kept" if name in comparison.kept else refused
        sentence = f"The refitted {RANKER_NAMES.get(name, name)} ranker is {kept}"
        yield f"{sentence}: {VERDICTS[measure.verdict]}. {_advice(measure)}".rstrip()
    if not comparison.rankers:
        yield "No ranker was refitted: no change to learn from shows its main edit or type."
    if count := comparison.descriptions_changed:
        yield f"Descriptions changed for {count:,} of {comparison.titles.count:,} changes."


def _on_titles(comparison: Comparison) -> str:
    titles = comparison.titles
    if comparison.failure:
        return f"Titles could not be compared, because {comparison.failure}."
    sentence = {
        "better": "Titles are better: closer to what people wrote.",
        "worse": "Titles are worse: further from what people wrote.",
        "unclear": "Titles show no clear difference.",
        "too_few": "There is too little data to tell whether titles changed.",
    }[titles.verdict]
    if titles.count < comparison.held_out:
        enough = f"; about {titles.needed:,} would do" if titles.needed else ""
        reached = f"{titles.count:,} of {comparison.held_out:,} changes"
        return f"{sentence} --compare-time ran out after {reached}{enough}."
    allow = " --held-out has to allow that many." if titles.needed > USUAL_HELD_OUT else ""
    return f"{sentence} {_advice(titles)}{allow}".rstrip()


def _advice(measure: Measure) -> str:
    if not measure.needed:
        return ""
    history = measure.needed * ONE_IN
    return f"About {measure.needed:,} held-out changes would do, from a history of {history:,}."
