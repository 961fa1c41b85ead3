"""How much true text the checker leaves alone, and how many planted false sentences it removes.

python -m benchmarks.checker --clones DIR
"""

import json
from collections import Counter
from pathlib import Path

import click

from patchexplainer.model.claims.check import objection
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.evaluation.cases import Selection
from patchexplainer.model.evaluation.sources import open_rows
from patchexplainer.model.writers.chat.description import check_description
from patchexplainer.model.writers.chat.reply import read_reply
from patchexplainer.model.writers.chat.title import title_objection

LABELS = Path(__file__).with_name("labels")


@click.command(help=__doc__)
@click.option("--clones", required=True, metavar="DIR")
def main(clones: str) -> None:
    lines = (LABELS / "texts.jsonl").read_text(encoding="utf-8").splitlines()
    texts = {row["commit"]: row for row in map(json.loads, lines)}
    tried, met = Counter[str](), Counter[str]()

    def count(measure: str, holds: bool) -> None:
        tried[measure] += 1
        met[measure] += holds

    with open_rows(LABELS / "reporting.tsv", clones, Selection()) as source:
        for case in source.cases:
            row, evidence = texts[case.example.commit], Evidence(case.example.context)
            for text in row["replies"]:
                reply = read_reply(text["text"])
                dropped = check_description(reply.blocks, reply.title, evidence).dropped
                if text["description"] == "false":
                    count(f"{text['model']}: false descriptions cut", bool(dropped))
                elif text["model"] == "strong":
                    count("strong: true descriptions left whole", not dropped)
                if text["model"] == "strong" and text["title"] == "good":
                    count("strong: good titles passed", not title_objection(reply.title, evidence))
            for planted in row["planted"]:
                is_removed = bool(objection(planted["sentence"], evidence))
                count(f"planted sentences removed: {planted['kind']}", is_removed)
                count("planted sentences removed", is_removed)
    for measure in sorted(tried):
        click.echo(f"{measure}: {met[measure]} of {tried[measure]}")


if __name__ == "__main__":
    main()
