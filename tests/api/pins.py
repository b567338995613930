#!/usr/bin/python3 -B
"""What a release promises to keep, a fact to a line. Run it to record additions.

It never drops a line from the pinned files. A change that is meant must be made there by hand.
"""

import json
import os
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ.get("SCREE_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin/scree"
LIBRARY = BUILD / "lib/libscree.so"
HEADER = ROOT / "runtime/api/include/scree/scree.h"


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def socket_facts(subject, socket):
    yield f"{subject}: {socket['type']}"
    if socket["field"]:
        yield f"{subject}: field"
    if socket.get("form", "one") != "one":
        yield f"{subject}: {socket['form']}"
    if not socket.get("required", True):
        yield f"{subject} = {socket.get('default', '(optional)')}"
    for choice in socket.get("choices", ()):
        yield f"{subject}: may be {choice}"


def catalog_facts(catalog):
    for node in catalog["nodes"]:
        name = node["name"]
        # One line, so that a new required socket is a change, and not an addition.
        needs = sorted(socket["name"] for socket in node["inputs"] if socket["required"])
        yield f"node {name}: needs [{', '.join(needs)}]"
        for socket in node["inputs"]:
            yield from socket_facts(f"node {name}.{socket['name']}", socket)
        for socket in node["outputs"]:
            yield from socket_facts(f"node {name} -> {socket['name']}", socket)
        if node["outputs"]:
            yield f"node {name}: first output {node['outputs'][0]['name']}"
    for function in catalog["functions"]:
        for signature in function["signatures"]:
            yield "function " + re.sub(r" \w+(?=[,)])", "", signature)
    for each in catalog["attributes"]:
        yield f"attribute {each['name']}: {each['type']} on {each['domain']} = {each['default']}"


def flag_facts():
    for command in re.findall(r"^  (\w+) ", output_of(PROGRAM, "--help").split("Subcommands:")[1], re.M):
        for names in re.findall(r"^  (-\S+)", output_of(PROGRAM, command, "--help"), re.M):
            yield from (f"command {command} {name}" for name in names.split(","))


def catalog():
    return {*catalog_facts(json.loads(output_of(PROGRAM, "nodes", "--json"))), *flag_facts()}


def exported(binary):
    return {line.split()[-1] for line in output_of("nm", "-D", "--defined-only", binary).splitlines()}


def interface():
    """The library's symbols, and the header's declarations with each member's and constant's position."""
    facts = {f"symbol {name}" for name in exported(LIBRARY)}
    facts.add("soname " + re.search(r"soname: \[(.*)\]", output_of("readelf", "-d", LIBRARY)).group(1))
    text = re.sub(r"/\*.*?\*/", "", HEADER.read_text(), flags=re.S)
    facts.update(" ".join(line.split()) for line in re.findall(r'^#define SCREE_\w+ ".*"', text, re.M))
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.M).split()).replace("( ", "(")
    for body, name in re.findall(r"typedef struct \w+ \{(.*?)\} (\w+);", text):
        members = [member.strip() for member in body.split(";")[:-1]]
        facts.update(f"member {name} {i:02}: {member}" for i, member in enumerate(members))
    for body in re.findall(r"enum \{(.*?)\}", text):
        constants = [constant.strip() for constant in body.split(",")]
        facts.update(f"constant {constants[0].split()[0]} + {i:02}: {each}" for i,
                     each in enumerate(constants))
    facts.update(re.findall(r"(?<=SCREE_API )[^;]*", text), re.findall(r"typedef [^;{]*(?=;)", text))
    return facts


PINS = {"catalog": catalog, "interface": interface}


def pinned(name):
    return set((HERE / f"pinned_{name}.txt").read_text(encoding="utf-8").splitlines())


def lost(promised, facts):
    """The promises that no longer hold. A node may come to need fewer sockets, but no other."""
    def needs(line):
        found = re.fullmatch(r"node (\w+): needs \[(.*)\]", line)
        return found and (found[1], set(re.findall(r"\w+", found[2])))

    needed = dict(filter(None, map(needs, facts)))

    def needs_less(line):
        name, sockets = needs(line) or ("", set())
        return name in needed and needed[name] <= sockets

    return sorted(line for line in promised - facts if not needs_less(line))


if __name__ == "__main__":
    for name, facts in PINS.items():
        old, now = pinned(name), facts()
        lines = "".join(line + "\n" for line in sorted(old | now))
        (HERE / f"pinned_{name}.txt").write_text(lines, encoding="utf-8")
        print(f"pinned_{name}.txt: {len(now - old)} added", *lost(old, now), sep="\n  no longer true: ")
