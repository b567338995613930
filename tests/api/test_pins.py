import copy
import json
import re

import pytest

import pins


@pytest.mark.parametrize("name", pins.PINS)
def test_nothing_that_was_promised_has_gone_or_changed(name):
    assert len(pins.pinned(name)) > 100
    assert pins.lost(pins.pinned(name), pins.PINS[name]()) == []


def test_the_library_exports_what_the_header_declares_and_nothing_else():
    declared = set(re.findall(r"^SCREE_API .*?(scree_\w+)\(", pins.HEADER.read_text(), re.M))
    assert pins.exported(pins.LIBRARY) == declared - {"scree_plugin_nodes"}


def test_the_program_offers_plugins_the_same_functions():
    assert pins.exported(pins.LIBRARY) <= pins.exported(pins.PROGRAM)


@pytest.fixture(scope="module")
def catalog():
    return json.loads(pins.output_of(pins.PROGRAM, "nodes", "--json"))


def lost_by(edit, catalog):
    edited = copy.deepcopy(catalog)
    edit(next(node for node in edited["nodes"] if node["name"] == "particle_collision"))
    return pins.lost(set(pins.catalog_facts(catalog)), set(pins.catalog_facts(edited)))


def socket(node, name):
    return next(each for each in node["inputs"] if each["name"] == name)


@pytest.mark.parametrize("edit", [
    lambda node: node.update(name="renamed"),
    lambda node: node["inputs"].remove(socket(node, "sort")),
    lambda node: node["outputs"].pop(),
    lambda node: node["outputs"].reverse(),
    lambda node: socket(node, "max_collisions").update(default="64"),
    lambda node: socket(node, "max_collisions").update(type="float"),
    lambda node: socket(node, "batch").update(field=False),
    lambda node: node["inputs"].append({**socket(node, "radius"), "name": "new"}),
])
def test_a_change_that_breaks_graphs_loses_a_fact(edit, catalog):
    assert lost_by(edit, catalog)


@pytest.mark.parametrize("edit", [
    lambda node: node["inputs"].insert(0, {**socket(node, "sort"), "name": "new"}),
    lambda node: socket(node, "radius").update(required=False, default="1"),
    lambda node: node["outputs"].append({**node["outputs"][0], "name": "new"}),
    lambda node: socket(node, "sort").update(field=True, description="Reworded."),
])
def test_an_addition_loses_none(edit, catalog):
    assert not lost_by(edit, catalog)
