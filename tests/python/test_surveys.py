"""Files that are read with `exact`, and clean_points on surveys. NumPy reads what is written."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import scree

CLEAN = scree.Program(scree.GRAPHS / "tools/clean_points.yaml")
TYPES = {"double": "<f8", "float": "<f4", "uint": "<u4", "int": "<i4", "ushort": "<u2", "uchar": "u1"}
COLUMNS = {"x": "double", "y": "double", "z": "double", "gps_time": "double", "label": "uint",
           "red": "ushort", "green": "ushort", "blue": "ushort", "intensity": "float", "class": "uchar"}
FORMATS = ["%.3f", "%.3f", "%.3f", "%.6f", "%d", "%d", "%d", "%d", "%.2f", "%d"]


def survey():
    """A grid with 2 cm between its points, among strays that 32 bits would put on it; and which are good."""
    random = np.random.default_rng(3)
    grid = [(i, j, 0) for i in range(30) for j in range(30)]
    places = np.array(grid + [(15, 39, 0), (4, -10, 0), (np.nan,) * 3, (9, np.inf, 0)]) * 0.02
    places = np.vstack([np.round(places + (431000, 6200000.1, 52), 3), [(0, 0, 0)] * 2])
    rows = np.zeros(len(places), [(name, TYPES[type]) for name, type in COLUMNS.items()])
    rows["x"], rows["y"], rows["z"] = places.T
    rows["gps_time"] = np.round(1.35e9 + np.arange(len(rows)) * 1e-5, 6)
    rows["label"] = 4_100_000_000 + np.arange(len(rows))
    for name in ("red", "green", "blue", "class"):
        rows[name] = random.integers(0, np.iinfo(rows[name].dtype).max, len(rows))
    rows["intensity"] = random.integers(0, 400, len(rows)) / 4
    order = random.permutation(len(rows))
    return rows[order], order < len(grid)


def save(path, rows):
    if path.suffix == ".ply":
        header = "".join(f"property {type} {name}\n" for name, type in COLUMNS.items())
        header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(rows)}\n{header}end_header\n"
        path.write_bytes(header.encode() + rows.tobytes())
    else:
        separator, mark = (",", "") if path.suffix == ".csv" else (" ", "# ")
        np.savetxt(path, rows, FORMATS, separator, header=separator.join(COLUMNS), comments=mark)
    return path


def load(path):
    if path.suffix != ".ply":
        return np.genfromtxt(path, names=True, delimiter="," if path.suffix == ".csv" else None)
    header, body = path.read_bytes().split(b"end_header\n", 1)
    properties = [line.split() for line in header.decode().splitlines() if line.startswith("property")]
    return np.frombuffer(body, [(name, TYPES[type]) for _, type, name in properties])


@pytest.mark.parametrize("given", ["csv", "xyz", "ply"])
@pytest.mark.parametrize("written", ["csv", "xyz", "ply"])
def test_cleaning_removes_the_strays_and_changes_no_number(tmp_path, given, written):
    rows, good = survey()
    instance = scree.Instance(CLEAN, {"scan": save(tmp_path / f"in.{given}", rows)})
    out = tmp_path / f"out.{written}"
    instance.write(out)
    assert (instance["kept"], instance["removed"], instance.warnings) == (900, 6, ())
    found = load(out)
    assert found.dtype.names == rows.dtype.names
    for name in COLUMNS:
        assert_array_equal(found[name], rows[good][name], name)
    if given == written == "ply":
        assert found.dtype == rows.dtype
    elif given == written:
        assert out.read_text() == save(tmp_path / f"expected.{given}", rows[good]).read_text()


def rewritten(tmp_path, text, node="$scan", given="csv", written="csv", reading=""):
    (tmp_path / f"in.{given}").write_text(text)
    program = scree.Program(tmp_path / "graph.yaml", text=f"""
scree: 1
nodes: {{scan: {{type: read_geometry, path: in.{given}, exact: true{reading}}}}}
outputs: {{out: {node}}}
""")
    instance = scree.Instance(program)
    instance.write(tmp_path / f"out.{written}")
    return (tmp_path / f"out.{written}").read_text("latin-1"), " ".join(map(str, instance.warnings))


TABLE = ("Point,X (m),Y (m),Z (m),stamp,code,ok,Heat (C),note,nx,ny,nz,f@r\n"
         "007,431000.010,6200000.10,5,1700000000123456789,-,TRUE,,\"a, b\",0,0,1,1\n"
         "8,431000.020,6200000.2,-0.50,1700000000.123456789,3,false,1e-09,c,0.6,0.8,0,2\n")


def test_every_kind_of_cell_comes_back_as_it_was(tmp_path):
    assert rewritten(tmp_path, TABLE)[0] == TABLE
    bare = "431000.010 6200000.10 5 255 0 17\n"
    assert rewritten(tmp_path, bare, given="xyz", written="xyz") == (bare, "")


@pytest.mark.parametrize("through", ["xyz", "tsv", "ply"])
def test_the_other_formats_read_back_as_the_same_attributes(tmp_path, through):
    said = rewritten(tmp_path, TABLE, written=through)[1]
    assert ("'stamp' has more digits" in said) == (through == "ply")
    reader = scree.Program(text="{scree: 1, inputs: {file: {type: geometry}}, outputs: {out: $file}}")
    before, after = (scree.Instance(reader, {"file": tmp_path / name}).evaluate()["out"]
                     for name in ("in.csv", f"out.{through}"))
    assert list(before) == list(after)
    for name in ("position", "Point", "stamp", "ok", "note", "normal", "r"):
        assert_array_equal(before[name], after[name], name)


def test_what_a_graph_changes_is_written_and_the_rest_is_kept(tmp_path):
    text = "when,x,y,z,gone\n1350000000.25,431000.01,0,0,1\n"
    node = ("{type: set_attributes, values: {%s}, "
            "geometry: {type: remove_attributes, geometry: $scan, names: [gone]}}")
    assert rewritten(tmp_path, text, node % "i@new: 4, id: 9") == (
        "when,x,y,z,new,id\n1350000000.25,431000.01,0,0,4,9\n", "")
    written, said = rewritten(tmp_path, text, node % "position: position * 2")
    assert written == "x,y,z,when\n862000.0,0.0,0.0,1350000000.25\n" and "'position' has changed" in said
    written, said = rewritten(tmp_path, text, reading=", recenter: true")
    assert (written, said) == ("x,y,z,when,gone\n0.0,0.0,0.0,1350000000.25,1\n", "")


def test_joining_keeps_the_digits_of_like_files_and_says_when_it_cannot(tmp_path):
    (tmp_path / "tile.csv").write_text("x,y,z\n431000.125001,1,1\n")
    text, node = "x,y,z\n431000.01,0,0\n", "{type: join_geometry, geometry: [$scan, %s]}"
    written, said = rewritten(tmp_path, text, node % "{type: read_geometry, path: tile.csv, exact: true}")
    assert [line.split(",")[0] for line in written.split()] == ["x", "431000.01", "431000.125001"]
    written, said = rewritten(tmp_path, text, node % "{type: points, position: 2}")
    assert [line.split(",")[0] for line in written.split()] == ["x", "431000.0", "2.0"] and "32 bits" in said
    assert rewritten(tmp_path, "x,y,z\n0.1,0,0\n", node % "{type: points, position: 2}")[1] == ""


def test_a_format_without_doubles_warns(tmp_path):
    assert "431000.01 becomes 431000" in rewritten(tmp_path, "x,y,z\n431000.01,0,0\n", written="obj")[1]


def test_kept_columns_survive_saving_an_instance(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)
    program = scree.Program(tmp_path / "graph.yaml", text="""
scree: 1
frames: {end: 3}
nodes: {sim: {type: simulation, state: {scan: {type: read_geometry, path: in.csv, exact: true}}, next: {}}}
outputs: {out: $sim.scan}
""")
    restored = scree.Instance(program)
    restored.restore(scree.Instance(program).evaluate(2).save())
    restored.evaluate(3)["out"].write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == TABLE
