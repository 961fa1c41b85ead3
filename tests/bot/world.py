"""The App's job handling in this process, on a real database and the stand-in."""

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.events import PullRef, read_event
from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.inbox import Delivery, Inbox
from patchexplainer.bot.worker.handler import Handler
from patchexplainer.bot.worker.membership import Membership
from patchexplainer.model.check import check
from patchexplainer.model.context.build import build_context
from patchexplainer.model.records import Description, Suggestion

QUICK = {"quiet_seconds": 0, "write_gap_seconds": 0, "retry_seconds": 0.001}
GOOD_TITLE, GOOD_BODY = "Keep the cache warm", "A full account of the change."


def ref_of(pull):
    return PullRef(pull.project.id, f"R_{pull.project.id}", pull.project.name, pull.number)


def writes(hub):
    return [call for call in hub.calls if call.project and call.method != "GET"]


class ScriptedModel:
    """Echoes the last commit, so that a test can tell which head a review is about."""

    def __init__(self):
        self.runs, self.meanwhile, self.findings = [], [], []
        self.runs_rules = False  # most tests' titles and changes are not meant to agree

    async def check(self, snapshot, preferences):
        return check(build_context(snapshot), preferences) if self.runs_rules else []

    async def audit(self, snapshot, preferences):
        return self.findings

    async def suggest(self, snapshot, *, adapter, preferences):
        self.runs.append((snapshot, adapter, preferences))
        if self.meanwhile:
            self.meanwhile.pop(0)()
        words = snapshot.words
        subject = words.commits[-1].subject
        if subject == "poison":
            raise RuntimeError("a line of private code")
        description = Description(f"All about: {subject}.", improves=words.body != GOOD_BODY)
        if words.title in (GOOD_TITLE, subject):
            return Suggestion(words.title, "author", description)
        return Suggestion(subject, "words", description)


class World:
    def __init__(self, hub, session, **settings):
        self.hub, self.settings = hub, hub.settings(**QUICK | settings)
        self.database, self.model = Database(self.settings), ScriptedModel()
        self.inbox, self.app = Inbox(self.database), App(self.settings, session)
        self.membership = Membership(self.database, self.settings.home, 60)
        self.handler = Handler(self.settings, self.database, self.app, self.model, self.membership)

    def close(self):
        self.membership.leave()
        self.database.close()

    def receive(self, *deliveries):
        for delivery in deliveries:
            if event := read_event(delivery.event, delivery.payload):
                self.inbox.add([Delivery(delivery.guid, event)], self.settings.quiet_seconds)

    async def step(self):
        """Run one job for each subject that is ready. False if there was none."""
        self.database.change("UPDATE deliveries SET retry_at = 0")
        subjects = self.inbox.ready(8)
        for subject in subjects:
            await self.handler.handle(subject)
        return bool(subjects)

    async def deliver(self, *deliveries):
        self.receive(*deliveries)
        for _ in range(20):
            if not await self.step():
                return
        raise AssertionError(self.database.rows("SELECT error FROM deliveries"))

    async def event(self, pull, action):
        await self.deliver(self.hub.event(pull, action))

    async def push(self, pull, subject):
        pull.push(subject, {"cache.py": f"# {subject}\n"})
        await self.event(pull, "synchronize")

    async def say(self, pull, text, author="author"):
        """Comment, and give the reactions that the comment gets."""
        comment = pull.comment(text, author)
        await self.deliver(self.hub.comment_event(pull, comment))
        return comment.reactions


def review(pull):
    (only,) = pull.ours
    return only.body


def is_one_line(pull):
    return len([line for line in review(pull).splitlines() if line][1:]) == 1
