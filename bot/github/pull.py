"""A pull request as it is now, with its repository's options and our review, in one query."""

from dataclasses import dataclass, field, replace
from typing import Any

from patchexplainer.bot.github.client import FixedToken, GitHub
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.events import PullRef
from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.github.options_files import FRAGMENTS, defaults_text, own_text
from patchexplainer.model.context.style.history import is_bot
from patchexplainer.model.records import Issue

LONGEST = {"title": 256, "body": 65_536}
_WORKFLOW_LOGIN = "github-actions"

_QUERY = """
query Pull($repository: ID!, $owner: String!, $number: Int!, $after: String) {
  defaults: repository(owner: $owner, name: ".github") { ...Defaults }
  node(id: $repository) {
    ... on Repository {
      id nameWithOwner isPrivate isArchived ...Options
      pullRequestTemplates { filename body }
      pullRequest(number: $number) {
        url title body state isDraft locked headRefName headRefOid baseRefName baseRefOid
        author { __typename login }
        labels(first: 100) { nodes { name } }
        closingIssuesReferences(first: 10) { nodes { number title body repository { id } } }
        reviews(first: 100, after: $after) {
          nodes { fullDatabaseId body viewerDidAuthor author { __typename login } }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }
}
"""


@dataclass(frozen=True, slots=True)
class Review:
    id: int
    body: str


@dataclass(frozen=True, slots=True)
class Pull:
    """Two readings are equal unless something changed that our answer depends on."""

    ref: PullRef
    private: bool
    status: str  # OPEN, CLOSED or MERGED
    writable: bool
    draft: bool
    title: str
    body: str
    author: str
    by_bot: bool
    labels: frozenset[str]
    branch: str
    head: str
    base_branch: str
    options: str
    template: str
    base: str = field(compare=False)
    issue: Issue | None = field(compare=False)
    review: Review | None = field(compare=False)
    defaults: str = ""  # the organisation's options file, where this repository may inherit it
    spare_reviews: tuple[Review, ...] = field(default=(), compare=False)  # ours, posted twice
    url: str = field(default="", compare=False)

    @property
    def owner(self) -> str:
        return self.ref.name.partition("/")[0]


def repository_path(ref: PullRef) -> str:
    return f"/repos/{ref.name}"


async def read_pull(github: GitHub, ref: PullRef, known_review: int | None = None) -> Pull:
    reviews, after = [], None
    while True:
        data = await _ask(github, ref, after)
        if (name := data["node"]["nameWithOwner"]).partition("/")[0] != ref.name.partition("/")[0]:
            ref = replace(ref, name=name)  # the owner has changed, and with it the defaults
            data = await _ask(github, ref, after)
        page = data["node"]["pullRequest"]["reviews"]
        reviews += [review for review in nodes(page) if review["fullDatabaseId"] is not None]
        if not page or not page["pageInfo"]["hasNextPage"]:
            break
        after = page["pageInfo"]["endCursor"]
    ours = await _our_reviews(github, reviews, known_review)
    if known_review and not ours:
        # A reading can lag behind our own write, and a second review could never be deleted.
        ours = [Review(known_review, "")]
    return _pull(ref, data["node"], data["defaults"], ours)


async def _ask(github: GitHub, ref: PullRef, after: str | None) -> Any:
    owner = ref.name.partition("/")[0]
    data = await github.graphql(
        _QUERY + FRAGMENTS, repository=ref.node, owner=owner, number=ref.number, after=after
    )
    if not data["node"] or not data["node"]["pullRequest"]:
        raise Refused(404, f"{ref} does not exist, or is out of this installation's reach")
    return data


async def _our_reviews(github: GitHub, reviews: list[Any], known: int | None) -> list[Review]:
    # Anyone can write the marker, and a maintainer can edit it out of ours.
    ours, login = [], None
    for review in reviews:
        number, body = int(review["fullDatabaseId"]), plain(review["body"])
        author, is_marked = review["author"] or {}, MARKER in body.split("\n")
        is_ours = number == known or (is_marked and review["viewerDidAuthor"])
        # GitHub does not promise that `viewerDidAuthor` is true for an App's or a workflow's token.
        if is_marked and not is_ours and author.get("__typename") == "Bot":
            login = await our_login(github) if login is None else login
            is_ours = author["login"].removesuffix("[bot]") == login
        if is_ours:
            ours.append(Review(number, body))
    return ours


async def our_login(github: GitHub) -> str:
    try:
        login: str = (await github.graphql("query Viewer { viewer { login } }"))["viewer"]["login"]
    except Refused as error:
        if error.status != 403:
            raise
        # A person's token may always ask, so a fixed one that may not is a workflow's.
        return _WORKFLOW_LOGIN if isinstance(github.credential, FixedToken) else ""
    return login.removesuffix("[bot]")


def _pull(ref: PullRef, repository: Any, defaults: Any, reviews: list[Review]) -> Pull:
    pull = repository["pullRequest"]
    author = pull["author"] or {"__typename": "User", "login": "ghost"}
    return Pull(
        ref=PullRef(ref.repository, ref.node, repository["nameWithOwner"], ref.number),
        private=repository["isPrivate"],
        status=pull["state"],
        writable=not (pull["locked"] or repository["isArchived"]),
        draft=pull["isDraft"],
        title=pull["title"],
        body=pull["body"],
        author=author["login"],
        by_bot=author["__typename"] == "Bot" or is_bot(author["login"]),
        labels=frozenset(label["name"] for label in nodes(pull["labels"])),
        branch=pull["headRefName"],
        head=pull["headRefOid"],
        base_branch=pull["baseRefName"],
        options=own_text(repository),
        defaults=defaults_text(repository, defaults),
        template=_template(repository["pullRequestTemplates"] or []),
        base=pull["baseRefOid"],
        issue=_issue(nodes(pull["closingIssuesReferences"]), repository["id"]),
        review=reviews[0] if reviews else None,
        spare_reviews=tuple(reviews[1:]),
        url=pull["url"],
    )


def nodes(connection: Any) -> list[Any]:
    """A connection, its list and each item may all be null."""
    return [node for node in (connection or {}).get("nodes") or () if node]


def _template(templates: list[Any]) -> str:
    """The one that GitHub fills in, or the only one. Of several, only the author knows which."""
    for template in templates:
        name = (template["filename"] or "").lower()
        if name.startswith("pull_request_template") or len(templates) == 1:
            return template["body"] or ""
    return ""


def _issue(issues: list[Any], repository: str) -> Issue | None:
    # Another repository's issue may be private, and a stranger can link to any.
    for issue in issues:
        if issue["repository"]["id"] == repository:
            return Issue(issue["number"], issue["title"], issue["body"])
    return None


def plain(text: str) -> str:
    """For comparing: GitHub's editor saves with CRLF, and its API trims the ends."""
    return text.replace("\r\n", "\n").strip()
