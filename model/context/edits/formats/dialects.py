"""What the keys of well-known YAML and JSON files mean."""

from dataclasses import replace
from functools import cached_property
from posixpath import basename, splitext

from patchexplainer.model.context.edits.formats.defaults import changes_default
from patchexplainer.model.context.edits.formats.keyed import Dialect, Thing, Trail
from patchexplainer.model.context.edits.formats.schemas import Schema
from patchexplainer.model.context.edits.formats.texts import Text, short
from patchexplainer.model.context.edits.formats.tree import Difference, Entry
from patchexplainer.model.records import Edit

_TASK_LISTS = ("tasks", "pre_tasks", "post_tasks", "handlers", "block", "rescue", "always")
# Their keys are data that the chart passes on, so it still takes one that is gone from here.
_FREE_FORM = tuple(
    "annotations labels resources securitycontext config cm params selector env probe .ini".split()
)


def dialect_of(path: str, root: Entry) -> type[Dialect]:
    name, folders = splitext(basename(path).lower())[0], path.split("/")[:-1]
    keys = {child.key for child in root.children}
    if any(child.noun for child in root.children):
        return Kubernetes
    if "json-schema.org" in root.text("$schema") or name.endswith(".schema"):
        return Schema
    if keys & {"openapi", "swagger"}:
        return Schema
    if "jobs" in keys or (name == "action" and "runs" in keys):
        return Workflow
    if "compose" in name and "services" in keys:
        return Compose
    if name == "chart" and "apiVersion" in keys:
        return Chart
    if name == "values" and path.endswith(("yaml", "yml")):
        return HelmValues
    if "defaults" in folders[-2:] and (name == "main" or folders[-1] == "main"):
        return RoleDefaults
    is_play = any(child.get("hosts") for child in root.children)
    if root.shape == "list" and (is_play or {"tasks", "handlers"} & {*folders}):
        return Ansible
    return Dialect


class Kubernetes(Schema):
    """A custom resource's definition holds a schema."""

    def thing(self, trail: Trail) -> Thing | None:
        if len(trail) == 2 and trail[1].noun:
            kind, name = trail[1].key, trail[1].label
            return Thing(trail[1].noun, f"{kind}/{name}" if name and "{" not in name else kind)
        has_schema = any(entry.key == "openAPIV3Schema" for entry in trail)
        return super().thing(trail) if has_schema else None

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        if edit.kind == "entry" and difference.parents[-1].key == "env" and difference.entry.label:
            return replace(edit, what="environment variable")
        return super().refined(edit, difference)


class Chart(Dialect):
    """Its `artifacthub.io/changes` is a changelog, which is read as the author's words."""

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        if all(entry.key != "artifacthub.io/changes" for entry in difference.trail):
            return edit
        upkeep = Edit("upkeep", "changed", edit.path, what="changelog")
        return replace(upkeep, old_lines=edit.old_lines, new_lines=edit.new_lines)


class _Steps(Dialect):
    """Things that are run, each under the condition that one of its keys gives."""

    condition_key = ""

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        entry, parent = difference.entry, difference.parents[-1]
        if edit.kind == "definition" and edit.action == "added":
            return replace(edit, condition=short(entry.text(self.condition_key)))
        if edit.name != self.condition_key or not edit.owner:
            return edit
        if edit.kind == "setting" and edit.action == "changed":
            return replace(edit, kind="condition", name="", what="")
        term, bare = edit.new or edit.old, replace(edit, name="", old="", new="")
        if edit.kind == "setting" and entry.shape == "scalar" and term:
            return replace(bare, kind="guard", what="runs", condition=term)
        if edit.kind == "entry" and parent.key == self.condition_key and term:
            what = "narrowed" if edit.new else "dropped"
            return replace(bare, kind="condition", action="changed", what=what, condition=term)
        return edit


class Workflow(_Steps):
    """A CI workflow, or the definition of an action."""

    condition_key = "if"

    def thing(self, trail: Trail) -> Thing | None:
        entry, holder = trail[-1], trail[-2].key
        if holder == "jobs" and len(trail) == 3 and entry.key:
            return Thing("job", entry.key)
        if holder == "steps" and not entry.key:
            name = entry.text("name") or entry.text("id") or entry.text("uses").partition("@")[0]
            name = short(name or entry.text("run"))
            return Thing("step", name) if name else None
        if holder in ("inputs", "outputs") and entry.key and len(trail) == 3:
            return Thing(f"action {holder[:-1]}", entry.key, public=True)
        if holder == "inputs" and entry.key and trail[1].key == "on":
            return Thing("workflow input", entry.key)
        return None

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        edit, entry = super().refined(edit, difference), difference.entry
        if edit.kind == "setting" and difference.parents[-1].key == "env":
            return replace(edit, name=entry.key, what="environment variable")
        if (edit.kind, edit.action, edit.what) == ("definition", "added", "step"):
            command = entry.text("run").strip()
            is_news = "\n" not in command and command != edit.name
            return replace(edit, new=short(command) if is_news else "")
        if not (edit.public and self.is_shipped):
            return edit
        if edit.kind == "definition":
            return replace(edit, breaking=edit.action != "added" or _is_required(entry))
        if edit.name == "required":
            return replace(edit, breaking=_is_required(difference.parents[-1]))
        is_changed = changes_default(edit.owner, difference.old, difference.new)
        return replace(edit, breaking=edit.name == "default" and is_changed)


def _is_required(entry: Entry) -> bool:
    return entry.text("required") == "true" and not entry.get("default")


class Ansible(_Steps):
    condition_key = "when"

    def thing(self, trail: Trail) -> Thing | None:
        entry = trail[-1]
        if entry.key or not (len(trail) == 2 or trail[-2].key in _TASK_LISTS):
            return None
        is_handler = trail[-2].key == "handlers" or "handlers" in self.file.path.split("/")
        what = "play" if entry.get("hosts") else "handler" if is_handler else "task"
        return Thing(what, entry.text("name")) if entry.text("name") else None


class Compose(Dialect):
    def thing(self, trail: Trail) -> Thing | None:
        if len(trail) == 3 and trail[1].key in ("services", "volumes", "networks"):
            return Thing(trail[1].key[:-1], trail[2].key)
        return None


class HelmValues(Dialect):
    what = "Helm value"

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        if edit.kind != "setting":
            return edit
        old, new = difference.old, difference.new
        text = self.old if old else self.new
        entry = old or difference.entry
        public = self.is_shipped and self.is_offered(text, difference.parents, entry)
        if old and new and edit.action == "changed":
            breaks = changes_default(edit.name, old, new)
        else:
            is_data = "." in entry.key or _is_data(difference.parents)
            breaks = old is not None and old.key not in self._commented_out and not is_data
        return replace(edit, what=self.what, public=public, breaking=public and breaks)

    def is_offered(self, text: Text, parents: Trail, entry: Entry) -> bool:
        """Whether the key is one of the chart's own, and not a part of another's default."""
        if _is_documented(text, entry):
            return True
        return not (
            _is_data(parents) or any(_is_documented(self.new, each) for each in parents[1:])
        )

    @cached_property
    def _commented_out(self) -> set[str]:
        """A value that is commented out is optional now, and not gone."""
        comments = (self.new.comment([n]) for n in self.new.changed if self.new.is_comment(n))
        return {comment.partition(":")[0] for comment in comments}


def _is_data(parents: Trail) -> bool:
    return any(not each.key or each.key.lower().endswith(_FREE_FORM) for each in parents[1:])


def _is_documented(text: Text, entry: Entry) -> bool:
    return any(text.comment([n]).startswith("-- ") for n in text.comment_above(entry.first))


class RoleDefaults(HelmValues):
    what = "role variable"

    def is_offered(self, text: Text, parents: Trail, entry: Entry) -> bool:
        return len(parents) == 1
