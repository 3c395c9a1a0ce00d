"""Google's discovery documents, as `google-api-python-client` ships them, applied as strict schemas."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from googleapiclient.discovery_cache import get_static_doc
from jsonschema import Draft202012Validator

APIS = [("compute", "v1"), ("cloudresourcemanager", "v1"), ("cloudresourcemanager", "v3"), ("monitoring", "v3")]

PATTERN_OF_FORMAT = {
    "int64": r"^-?\d+$",
    "uint64": r"^\d+$",
    "google-datetime": r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$",
    "google-duration": r"^\d+(\.\d+)?s$",
}

Json = dict[str, Any]


@dataclass(frozen=True)
class Method:
    verb: str
    path: re.Pattern[str]
    description: Json
    parameters: Json
    definitions: Json

    def check_request(self, query: list[list[str]], body: object) -> None:
        for name, value in query:
            assert name in self.parameters, f"{self.description['id']} has no parameter {name}"
            assert value in self.parameters[name].get("enum", [value]), f"{name} cannot be {value}"
        if body is not None:
            self._check("request", body)

    def check_reply(self, body: object) -> None:
        self._check("response", body)

    def _check(self, part: str, body: object) -> None:
        validator = Draft202012Validator({**json_schema(self.description[part]), "$defs": self.definitions})
        errors = {f"{error.json_path}: {error.message}" for error in validator.iter_errors(body)}
        assert not errors, f"The {part} of {self.description['id']} breaks its schema: {sorted(errors)[:10]}"


def method_of(verb: str, path: str) -> Method:
    """The method that serves a path, which has no query."""
    found = next((method for method in all_methods() if method.verb == verb and method.path.fullmatch(path)), None)
    assert found, f"Google has no method for {verb} {path}"
    return found


@cache
def all_methods() -> list[Method]:
    return [method for api in APIS for method in methods_in(json.loads(get_static_doc(*api)))]


def methods_in(document: Json) -> Iterator[Method]:
    definitions = {name: json_schema(schema) for name, schema in document["schemas"].items()}
    for description in descriptions_in(document):
        template = f"/{document['servicePath']}{description.get('flatPath', description['path'])}"
        path = re.compile(re.sub(r"\{[^}]+\}", "[^/]+", template))
        parameters = document["parameters"] | description.get("parameters", {})
        yield Method(description["httpMethod"], path, description, parameters, definitions)


def descriptions_in(resource: Json) -> Iterator[Json]:
    yield from resource.get("methods", {}).values()
    for child in resource.get("resources", {}).values():
        yield from descriptions_in(child)


def json_schema(schema: Json) -> Json:
    """Unlike JSON Schema's default, an object may have no field that Google does not list."""
    if "$ref" in schema:
        return {"$ref": f"#/$defs/{schema['$ref']}"}
    if schema["type"] == "any":
        return {}
    converted: Json = {key: schema[key] for key in ("type", "enum") if key in schema}
    if schema["type"] == "object":
        converted["properties"] = {name: json_schema(field) for name, field in schema.get("properties", {}).items()}
        values = schema.get("additionalProperties")
        converted["additionalProperties"] = json_schema(values) if values else False
    if "items" in schema:
        converted["items"] = json_schema(schema["items"])
    if schema.get("format") in PATTERN_OF_FORMAT:
        converted["pattern"] = PATTERN_OF_FORMAT[schema["format"]]
    if schema.get("default", "").startswith("compute#"):
        converted["const"] = schema["default"]
    return converted
