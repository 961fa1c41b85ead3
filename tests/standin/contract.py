"""GitHub's published descriptions, from the @octokit packages."""

import json
import re
from functools import cache
from pathlib import Path

import graphql
from jsonschema import Draft4Validator, validators

PACKAGES = Path(__file__).parent.parent / "node_modules" / "@octokit"
BLANKS = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": []}


def _read(name):
    if not PACKAGES.exists():
        raise RuntimeError("run `npm install --prefix tests --no-package-lock` first")
    return (PACKAGES / name).read_text()


def _allowing_null(keyword):
    def check(validator, value, instance, schema):
        if instance is not None or not schema.get("nullable"):
            yield from Draft4Validator.VALIDATORS[keyword](validator, value, instance, schema)

    return check


# OpenAPI 3.0 is draft 4 plus `nullable`. GitHub's `oneOf` choices overlap, so any one will do.
Validator = validators.extend(
    Draft4Validator,
    {keyword: _allowing_null(keyword) for keyword in ("type", "enum", "anyOf", "allOf")}
    | {"oneOf": _allowing_null("anyOf")},
)


class Description:
    def __init__(self, name):
        self.document = json.loads(_read(name))
        self.validator = Validator(self.document)

    def resolve(self, node):
        while "$ref" in node:
            target = self.document
            for step in node["$ref"].split("/")[1:]:
                target = target[step]
            node = target
        return node

    def check(self, schema, value):
        self.validator.evolve(schema=schema).validate(value)

    def flatten(self, schema):
        schema = self.resolve(schema)
        if choices := schema.get("oneOf") or schema.get("anyOf"):
            return self.flatten(choices[0]) | {"nullable": schema.get("nullable")}
        merged = {"properties": {}, "required": []} | schema
        for part in map(self.flatten, schema.get("allOf", ())):
            # A later part that only narrows a property leaves the earlier, full one in place.
            merged["properties"] = part["properties"] | merged["properties"]
            merged["required"] = merged["required"] + part["required"]
        return merged

    def complete(self, schema, value):
        """Add blank values for the required fields that `value` lacks; refuse unknown fields."""
        if not isinstance(value, list | dict):
            return value
        schema = self.flatten(schema)
        if isinstance(value, list):
            return [self.complete(schema["items"], item) for item in value]
        fields = schema["properties"]
        if not fields or isinstance(schema.get("additionalProperties"), dict):
            return value
        assert value.keys() <= fields.keys(), f"GitHub sends no {value.keys() - fields.keys()}"
        blanks = {n: self.blank(fields.get(n, {})) for n in schema["required"] if n not in value}
        return blanks | {name: self.complete(fields[name], item) for name, item in value.items()}

    def blank(self, schema):
        flat = self.flatten(schema)
        # The webhooks are in OpenAPI 3.1, which lists "null" among the types.
        if flat.get("nullable") or "null" in flat.get("type", ()):
            return None
        if "enum" in flat:
            return flat["enum"][0]
        return BLANKS[flat["type"]] if flat.get("type") in BLANKS else self.complete(schema, {})


@cache
def rest():
    return Description("openapi/generated/api.github.com.json")


@cache
def webhooks():
    return Description("openapi-webhooks/generated/api.github.com.json")


@cache
def schema():
    text = _read("graphql-schema/schema.graphql")
    document = graphql.parse(text, no_location=True)
    return graphql.build_ast_schema(document, assume_valid=True)


@cache
def query(text):
    """A parsed query that the published schema accepts."""
    document = graphql.parse(text)
    errors = graphql.validate(schema(), document)
    assert not errors, errors
    return document


def operation(method, route):
    return rest().document["paths"][re.sub(r":[^}]*", "", route)][method.lower()]


def check_request(method, route, parameters, body):
    described = operation(method, route)
    known = {rest().resolve(item)["name"] for item in described.get("parameters", ())}
    assert set(parameters) <= known, f"{route} takes no {set(parameters) - known}"
    if body is not None:
        rest().check(described["requestBody"]["content"]["application/json"]["schema"], body)


def response(method, route, status, value):
    described = rest().resolve(operation(method, route)["responses"][str(status)])
    shape = described["content"]["application/json"]["schema"]
    whole = rest().complete(shape, value)
    rest().check(shape, whole)
    return whole


def payload(event, value):
    name = f"{event}-{value['action']}".replace("_", "-")
    described = webhooks().document["webhooks"][name]["post"]
    shape = described["requestBody"]["content"]["application/json"]["schema"]
    whole = webhooks().complete(shape, value)
    webhooks().check(shape, whole)
    return whole
