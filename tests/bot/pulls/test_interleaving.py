"""A person edits at random among pushes, fills, applies and undos, and loses no word."""

import random
import re
from dataclasses import replace

import pytest
from aiohttp import web

from patchexplainer.model.records import Description
from tests.bot.pulls.test_filling import FILL, TEMPLATE, TEMPLATE_PATH
from tests.bot.pulls.test_options import configure

BODIES = ["", "mine0", "## Why\nmine0\n\n## Tests\n- [ ] Added\n"]
STEPS = ["edit"] * 3 + ["push"] * 2 + ["apply"] * 3 + ["apply title", "apply description"]
STEPS += ["undo", "undo", "look"]


FILL_STEPS = ["push"] * 6 + ["event", "look", "edit", "delete", "undo", "apply"]


def words_in(text):
    return set(re.findall(r"mine\d+", text))


class Person:
    """Edits whatever GitHub shows at that moment, and remembers what should be there."""

    def __init__(self, pull, chance):
        self.pull, self.chance, self.count = pull, chance, 0
        self.words, self.title = words_in(pull.body), pull.title

    def edit(self):
        self.count += 1
        word, chance, pull = f"mine{self.count}", self.chance, self.pull
        if chance.random() < 0.25:
            pull.title = self.title = chance.choice([word, f"{pull.title} {word}"])
            return
        lines = pull.body.splitlines() or [""]
        place = chance.randrange(len(lines))  # any line: theirs, ours, or a marker's
        line = lines[place]
        forms = [[line, word], [word, "", line], [f"{line} {word}"], [line, "", word, ""]]
        lines[place : place + 1] = chance.choice(forms if words_in(line) else [*forms, [word]])
        pull.body = chance.choice(["\n", "\r\n"]).join(lines)
        self.words.add(word)

    def delete(self):
        self.pull.body, self.words = "", set()


def meddle(hub, person, chance):
    """Edits land just before and after our writes, and now and then a request or answer is lost."""

    def hook(call):
        if call.method != "PATCH":
            return None
        if chance.random() < 0.25:
            person.edit()
        return web.Response(status=502) if chance.random() < 0.1 else None

    hub.before = hub.after = hook


def write_in_parts(model):
    suggest = model.suggest

    async def in_parts(*args, **more):
        suggestion = await suggest(*args, **more)
        text = f"{suggestion.description.text}\n\n## Tests\nRound {len(model.runs) // 3}."
        return replace(suggestion, description=Description(text))

    model.suggest = in_parts


@pytest.mark.parametrize("seed", range(8))
async def test_no_word_that_a_person_wrote_is_ever_lost(world, hub, pull, seed):
    hub.strict, chance = False, random.Random(seed)
    pull.body = BODIES[seed % len(BODIES)]
    person = Person(pull, chance)
    meddle(hub, person, chance)
    if seed % 2:
        write_in_parts(world.model)
    await world.event(pull, "opened")
    for number, step in enumerate(chance.choices(STEPS, k=40) + ["undo"]):
        await take(step, number, world, person)
    assert any(call.method == "PATCH" for call in hub.calls) and person.words


@pytest.mark.parametrize("seed", range(12))
async def test_nor_by_filling_which_ends_once_a_person_has_had_a_say(world, hub, project, seed):
    hub.strict, chance, body = False, random.Random(seed), TEMPLATE * (seed % 3 == 0)
    project.repo.commit("Add a template", {TEMPLATE_PATH: TEMPLATE})
    configure(project, FILL)
    pull = project.open("wip", [("Add a cache", {"cache.py": "STORE = {1: 2}\n"})], body=body)
    person, has_had_a_say = Person(pull, chance), False
    meddle(hub, person, chance)
    if seed % 2:
        write_in_parts(world.model)
    await world.event(pull, "opened")
    assert any(call.method == "PATCH" for call in hub.calls)
    for number, step in enumerate(chance.choices(FILL_STEPS, k=12)):
        before, edits = pull.body, person.count
        has_had_a_say |= bool(person.words)
        await take(step, number, world, person)
        if step in ("push", "event", "look") and person.count == edits:
            if has_had_a_say or step != "push":
                assert pull.body == before, (number, step)
            else:
                assert f"All about: Step {number}." in pull.body, number
        has_had_a_say |= step in ("delete", "undo")


async def take(step, number, world, person):
    pull = person.pull
    if step in ("edit", "delete"):
        getattr(person, step)()
        if person.chance.random() < 0.7:
            await world.event(pull, "edited")
    elif step == "event":
        await world.event(pull, "edited")
    elif step == "push":
        await world.push(pull, f"Step {number}")
    else:
        await world.say(pull, "/explain" if step == "look" else f"/explain {step}")
    assert words_in(pull.body) == person.words, (number, step)
    if step == "undo":
        assert pull.title == person.title, number
