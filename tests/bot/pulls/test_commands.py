import pytest
from aiohttp import web

from patchexplainer.bot.github.slash_commands import read_command
from tests.bot.postgres import on_both
from tests.bot.world import GOOD_BODY, GOOD_TITLE, is_one_line, review, writes

OURS = "All about: Add a cache."


@pytest.fixture
async def offered(world, pull):
    await world.event(pull, "opened")
    return pull


@pytest.mark.parametrize(
    ("comment", "command"),
    [
        ("/explain", "explain"),
        ("\r\n/Explain  APPLY title \r\nThanks!", "apply title"),
        ("/explain apply --endpoint=http://localhost", "unknown"),
        ("> **Suggested title**\r\n> \r\n> Reply\r\n\r\n/explain apply", "apply"),
        ("> /explain apply", None),
        ("> /explain apply\n\nWhat does this do?", None),
        ("> Still the quote:\n/explain apply", None),
        ("`/explain apply`", None),
        ("```\n/explain apply\n```", None),
        ("    /explain apply", None),
        ("Try /explain apply", None),
        ("/explainer", None),
        ("", None),
    ],
)
def test_reading_a_command(comment, command):
    assert read_command(comment) == command


@on_both
async def test_apply_keeps_the_authors_words_and_undo_restores_all(world, offered):
    assert await world.say(offered, "/explain apply") == ["+1"]
    assert offered.title == "Add a cache" and "My note." in offered.body and OURS in offered.body
    await world.event(offered, "labeled")
    assert is_one_line(offered) and "undo" in review(offered)
    assert await world.say(offered, "/explain undo") == ["+1"]
    assert (offered.title, offered.body) == ("wip", "My note.")
    assert "Suggested title" in review(offered) and len(world.model.runs) == 1


async def test_parts_apply_one_by_one_and_only_they_are_sent(world, hub, offered):
    await world.say(offered, "/explain apply title")
    assert "Suggested title" not in review(offered) and OURS in review(offered)
    await world.say(offered, "/explain apply description")
    sent = [list(call.body) for call in writes(hub) if call.method == "PATCH"]
    assert sent == [["title"], ["body"]]
    await world.say(offered, "/explain undo")
    assert (offered.title, offered.body) == ("wip", "My note.")


async def test_applying_again_replaces_our_earlier_text(world, offered):
    await world.say(offered, "/explain apply")
    await world.push(offered, "Bound the cache")
    await world.say(offered, "/explain apply")
    assert "Bound the cache" in offered.body and OURS not in offered.body
    await world.say(offered, "/explain undo")
    assert (offered.title, offered.body) == ("wip", "My note.")


@pytest.mark.parametrize(("saved", "added"), [(str.strip, ""), (str, "P.S.")])
async def test_undo_takes_back_both_applications_though_the_body_changed_between(
    world, pull, saved, added
):
    pull.body = "My note.\n"
    await world.event(pull, "opened")
    await world.say(pull, "/explain apply")
    pull.body = saved(f"{pull.body}\n{added}")
    await world.push(pull, "Bound the cache")
    assert await world.say(pull, "/explain apply") == ["+1"]
    assert await world.say(pull, "/explain undo") == ["+1"]
    assert pull.body.split() == f"My note. {added}".split()


async def test_a_template_is_filled_and_undone(world, project):
    project.repo.commit(
        "Add a template", {"docs/PULL_REQUEST_TEMPLATE.md": "## 설명\n\n- [ ] 확인\n"}
    )
    pull = project.open("wip", [("Add a cache", {"a.py": "A = 1\n"})])
    await world.event(pull, "opened")
    await world.say(pull, "/explain apply description")
    assert all(text in pull.body for text in ("## 설명", "- [ ] 확인", OURS)) and "title" in review(
        pull
    )
    await world.say(pull, "/explain undo")
    assert pull.body == ""


async def test_the_stored_suggestion_is_applied_not_the_comment(world, offered):
    offered.ours[0].body = review(offered).replace("Add a cache", "Planted words")
    await world.say(offered, "/explain apply")
    assert offered.title == "Add a cache" and "Planted" not in offered.body


@pytest.mark.parametrize("change", ["push", "title", "body"])
async def test_a_stale_suggestion_is_refused(world, offered, change):
    if change == "push":
        offered.push("Bound the cache", {"b.py": "B = 1\n"})
    else:
        setattr(offered, change, "newer words")
    before = offered.title, offered.body
    assert await world.say(offered, "/explain apply") == ["confused"]
    assert (offered.title, offered.body) == before and "Not applied" in review(offered)
    assert await world.say(offered, "/explain apply") == ["+1"]
    assert "Not applied" not in review(offered)


async def test_a_late_command_does_not_apply_text_that_came_after_it(world, hub, offered):
    comment = offered.comment("/explain apply")
    comment.created -= 5
    await world.push(offered, "Bound the cache")
    await world.deliver(hub.comment_event(offered, comment))
    assert offered.title == "wip" and comment.reactions == ["confused"]


async def test_an_edit_made_while_we_apply_is_not_overwritten(world, hub, offered):
    def edit_after_our_first_look(call):
        offered.body = "My note, and more."

    hub.after = edit_after_our_first_look
    assert await world.say(offered, "/explain apply") == ["confused"]
    assert (offered.title, offered.body) == ("wip", "My note, and more.")


async def test_undo_keeps_what_was_written_since(world, offered):
    await world.say(offered, "/explain apply")
    offered.title, offered.body = (
        "A better title",
        offered.body.replace("\n", "\r\n") + "\r\n\r\nP.S.",
    )
    await world.say(offered, "/explain undo")
    assert offered.title == "A better title"
    assert offered.body.split() == ["My", "note.", "P.S."]


async def test_our_text_reworded_by_the_author_is_neither_undone_nor_offered_back(world, offered):
    await world.say(offered, "/explain apply")
    offered.body = reworded = offered.body.replace("All about", "In my words")
    await world.event(offered, "labeled")
    assert is_one_line(offered)
    assert await world.say(offered, "/explain undo") == ["confused"]
    assert offered.body == reworded


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("method", ["PATCH", "POST", "PUT"])
async def test_apply_and_undo_survive_a_failure_at_any_write(world, hub, offered, moment, method):
    def fail_once(call):
        if call.method == method and call.project and faults:
            return faults.pop()
        return None

    setattr(hub, moment, fail_once)
    for command, title in (("/explain apply", "Add a cache"), ("/explain undo", "wip")):
        faults = [web.Response(status=502)]
        assert await world.say(offered, command) == ["+1"]
        assert offered.title == title and not faults
    assert offered.body == "My note."


async def test_a_body_that_would_be_too_long_is_refused(world, pull):
    pull.body = "word " * 13_100
    await world.event(pull, "opened")
    assert await world.say(pull, "/explain apply") == ["confused"]
    assert pull.title == "wip" and "longer than GitHub allows" in review(pull)


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("text", ["/explain", "/explain apply", "/explain off", "/explain what"])
async def test_a_strangers_command_does_nothing(world, hub, offered, text, private):
    offered.project.private = private
    hub.calls.clear()
    assert await world.say(offered, text, "stranger") == []
    assert not writes(hub) and len(world.model.runs) == 1


async def test_a_commenter_who_cannot_be_checked_does_not_cost_the_review(world, hub, pull):
    hub.before = lambda call: web.Response(status=403) if "permission" in call.route else None
    comment = pull.comment("/explain off", "stranger")
    await world.deliver(hub.event(pull, "opened"), hub.comment_event(pull, comment))
    assert OURS in review(pull) and not comment.reactions


async def test_a_refusal_gives_its_reason_while_suggestions_are_off(world, offered):
    await world.say(offered, "/explain off")
    assert await world.say(offered, "/explain undo") == ["confused"]
    assert "nothing to undo" in review(offered) and is_one_line(offered)


async def test_write_access_is_enough(world, offered):
    await world.say(offered, "/explain apply", "maintainer")
    assert offered.title == "Add a cache"


async def test_bots_edited_comments_and_plain_issues_give_no_commands(world, hub, offered):
    offered.project.permissions["helper[bot]"] = "write"
    by_bot = hub.comment_event(offered, offered.comment("/explain apply", "helper[bot]"))
    edited, on_issue = (hub.comment_event(offered, offered.comment("/explain apply")) for _ in "12")
    edited.payload["action"] = "edited"
    del on_issue.payload["issue"]["pull_request"]
    hub.calls.clear()
    await world.deliver(by_bot, edited, on_issue)
    assert not hub.calls


async def test_off_and_on(world, offered):
    await world.say(offered, "/explain off")
    await world.push(offered, "Bound the cache")
    assert is_one_line(offered) and len(world.model.runs) == 1
    assert await world.say(offered, "/explain apply") == ["confused"]
    await world.say(offered, "/explain on")
    assert "Bound the cache" in review(offered)


async def test_commands_that_arrive_reversed_or_twice_end_as_written(world, hub, offered):
    texts = ["/explain apply", "/explain undo", "/explain off", "/explain on"]
    comments = [offered.comment(text) for text in texts]
    for comment in [*reversed(comments), *comments]:
        await world.deliver(hub.comment_event(offered, comment))
    assert offered.title == "wip" and "Suggested title" in review(offered)


async def test_asking_overrides_the_reasons_to_keep_quiet(world, pull):
    pull.draft, pull.title, pull.body = True, GOOD_TITLE, GOOD_BODY
    assert await world.say(pull, "/explain") == ["+1"]
    assert OURS in review(pull) and "Suggested title" not in review(pull)
    await world.say(pull, "/explain apply")
    assert GOOD_BODY in pull.body and OURS in pull.body


async def test_an_unknown_command_gets_the_list(world, offered):
    assert await world.say(offered, "/explain model=other") == ["confused"]
    assert "/explain undo" in review(offered) and "Suggested title" in review(offered)
    await world.push(offered, "Bound the cache")
    assert "/explain undo" not in review(offered)


@pytest.mark.parametrize("earlier", [[], ["opened"]])
async def test_a_refusal_on_a_draft_does_not_outlive_the_draft(world, pull, earlier):
    for action in earlier:
        await world.event(pull, action)
    pull.draft = True
    assert await world.say(pull, "/explain apply") == ["confused"]
    pull.draft = False
    await world.event(pull, "ready_for_review")
    assert OURS in review(pull) and "no suggestion" not in review(pull)
