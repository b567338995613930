"""Every shipped graph passes `scree schema` in a real validator."""
import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

GRAPHS = Path(__file__).resolve().parents[2] / "graphs"


class Loader(yaml.SafeLoader):
    """PyYAML reads YAML 1.1, where `on` is true and `1e6` is text. Graphs are YAML 1.2."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith(("bool", "timestamp"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("^(true|false)$"), "tf")
Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^-?[\d.]+e[-+]?\d+$"), "-.0123456789")


@pytest.fixture(scope="module")
def faults_in(scree):
    schema = json.loads(scree("schema"))
    validator = jsonschema.validators.validator_for(schema)
    validator.check_schema(schema)

    def faults(text):
        # As an editor sees it, where all keys are text.
        document = json.loads(json.dumps(yaml.load(text, Loader)))
        errors = validator(schema).iter_errors(document)
        return [f"{list(error.absolute_path)}: {error.message}" for error in errors]

    return faults


@pytest.mark.parametrize("graph", sorted(GRAPHS.rglob("*.yaml")), ids=lambda path: path.stem)
def test_a_shipped_graph_passes(faults_in, graph):
    assert faults_in(graph.read_text()) == []


@pytest.mark.parametrize("text", [
    "scree: 1",
    "{scree: 1, outputs: {a: 1}, node: {}}",
    "{scree: 1, outputs: {a: $a}, nodes: {a: {type: box_mesh, sise: 1}}}",
])
def test_a_mistake_does_not(faults_in, text):
    assert faults_in(text) != []
