"""Memory stays flat where it should, and what is too large is refused before it is taken."""
import os
import resource
import struct
import subprocess

import pytest


def peak_kibibytes(scree, *words):
    """By GNU time, because a child of this process would inherit its larger peak."""
    command = ["/usr/bin/time", "--format=%M", scree.program, *words]
    done = subprocess.run(list(map(str, command)), cwd=scree.folder, capture_output=True, check=True)
    return int(done.stderr)


def test_ten_million_passes_use_no_more_memory_than_a_thousand(scree):
    graph = scree.write("g.yaml", """
        inputs: {passes: {type: int}}
        outputs:
          x: {type: repeat, iterations: $passes, state: {x: 0}, next: {x: "$x * 0.999 + vec(1, 2, 3)"}}
    """)
    few, many = (peak_kibibytes(scree, "run", graph, "--set", f"passes={n}") for n in (1000, 10000000))
    assert many <= few + 1024


def test_emitting_and_deleting_leaves_memory_flat(scree):
    graph = scree.write("g.yaml", """
        nodes:
          sim:
            type: simulation
            state: {g: empty}
            nodes:
              born: {type: emit, geometry: {type: particle_step, geometry: $g}, rate: 2400}
              named: {type: set_attributes, geometry: $born, selection: $born.born, values: {name: "p${id}"}}
            next: {g: {type: delete, geometry: $named, selection: age > 0.2}}
        outputs: {g: $sim}
    """)
    few, many = (peak_kibibytes(scree, "run", graph, "--frame", n) for n in (100, 10000))
    assert many <= few + 2048


def allow_four_gibibytes():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


def refusal(scree, graph, status):
    message = scree("run", graph, status=status, preexec_fn=allow_four_gibibytes).stderr
    assert "g.yaml" in message
    return message


ALIASES = "".join(f"  a{n + 1}: &a{n + 1} {{type: join_geometry, geometry: [*a{n}, *a{n}]}}\n"
                  for n in range(40))


@pytest.mark.parametrize("graph, status, text", [
    ("outputs: {x: " + "[" * 100000 + "]" * 100000 + "}", 2, "256"),
    ("outputs: {x: " + "(" * 100000 + "1" + ")" * 100000 + "}", 2, "256"),
    ("nodes:\n  a0: &a0 {type: points}\n" + ALIASES + "outputs: {x: $a40}", 2, "limit"),
    ("outputs: {x: &x {type: delete, geometry: *x}}", 2, "contains it"),
    ("outputs: {x: {type: points, count: 2000000000}}", 1, "--max-memory"),
    ("outputs: {x: {type: grid_points, counts: 100000}}", 1, "2147483647"),
], ids=["lists", "brackets", "aliases", "cycle", "memory", "count"])
def test_a_graph_past_a_limit_is_refused(scree, graph, status, text):
    assert text in refusal(scree, scree.write("g.yaml", graph), status)


def test_groups_that_double_at_each_level_are_refused(scree):
    for level in range(30):
        inner = f"{{type: ./level{level - 1}.yaml}}" if level else "1"
        scree.write(f"level{level}.yaml", f"nodes: {{a: {inner}, b: {inner}}}\noutputs: {{x: $a + $b}}")
    assert "200000 nodes" in refusal(scree, scree.write("g.yaml", "outputs: {x: {type: ./level29.yaml}}"), 2)


def test_a_huge_graph_is_refused(scree):
    os.truncate(scree.folder / scree.write("g.yaml", ""), 65 << 20)
    assert "64 MiB" in refusal(scree, "g.yaml", 2)


@pytest.mark.parametrize("name, contents", [
    ("a.ply", b"ply\nformat binary_little_endian 1.0\nelement vertex 2000000000\n"
              b"property float x\nproperty float y\nproperty float z\nend_header\n" + bytes(24)),
    ("a.stl", bytes(80) + struct.pack("<I", 2000000000) + bytes(100)),
    ("a.glb", b"glTF" + struct.pack("<III", 2, 4000000000, 3999999000) + b"JSON{}  "),
], ids=["ply", "stl", "glb"])
def test_a_header_that_claims_more_than_the_file_holds_is_refused(scree, name, contents):
    (scree.folder / name).write_bytes(contents)
    graph = scree.write("g.yaml", f"outputs: {{x: {{type: read_geometry, path: {name}}}}}")
    message = refusal(scree, graph, 1)
    assert name in message and "--max-memory" not in message
