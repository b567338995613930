#!/usr/bin/python3 -B
"""Makes graphs/data/walker.glb: a skinned robot of 1.8 m, whose clip `walk` walks on the spot.

It is modeled in Scree's axes, facing +X with its feet on z = 0. A planted foot moves back at SPEED, so the
feet do not slide while the figure is carried forward at that speed.
"""
import json
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Vector = tuple[float, float, float]
Rotation = tuple[float, float, float, float]

SPEED = 1.2  # m/s
PERIOD = 1.0  # Seconds for two steps.
KEYS = 48
STANCE = 0.6  # The share of the period for which a foot is down.
ANKLE, LEG, HIP, HALF_HIPS = 0.11, 0.42, 0.95, 0.125
HEEL, TOE = -0.09, 0.2

# Base color, metallic, roughness and emission.
MATERIALS = {
    "paint": ((0.9, 0.33, 0.03), 0.0, 0.45, 0.0),
    "shell": ((0.78, 0.76, 0.7), 0.0, 0.5, 0.0),
    "frame": ((0.045, 0.05, 0.06), 0.6, 0.5, 0.0),
    "lamp": ((0.1, 0.8, 1.0), 0.0, 0.3, 1.0),
}
SIDES = {"left": 1, "right": -1}

# Each joint's parent, and its place at rest.
JOINTS: dict[str, tuple[str, Vector]] = {
    "hips": ("", (0, 0, HIP)), "chest": ("hips", (0, 0, 1.12)), "head": ("chest", (0, 0, 1.55))}
for _name, _y in SIDES.items():
    JOINTS |= {f"thigh_{_name}": ("hips", (0, _y * HALF_HIPS, HIP)),
               f"shin_{_name}": (f"thigh_{_name}", (0, _y * HALF_HIPS, ANKLE + LEG)),
               f"foot_{_name}": (f"shin_{_name}", (0, _y * HALF_HIPS, ANKLE)),
               f"arm_{_name}": ("chest", (0, _y * 0.32, 1.44)),
               f"forearm_{_name}": (f"arm_{_name}", (0, _y * 0.32, 1.15))}


@dataclass
class Ring:
    """A rectangle with cut corners, at a height."""
    z: float
    back: float
    front: float
    half_width: float
    # The share of it that follows the chest, in place of its part's joint.
    to_chest: float = 0


class Figure:
    def __init__(self) -> None:
        self.points: list[Vector] = []
        self.skin: list[tuple[str, float]] = []
        self.corners: dict[str, list[int]] = {name: [] for name in MATERIALS}

    def tube(self, material: str, loops: Sequence[Sequence[Vector]]) -> None:
        """A closed solid through loops that run counterclockwise, as seen from the last one's side."""
        first, count, corners = len(self.points), len(loops[0]), self.corners[material]
        self.points += [point for loop in loops for point in loop]
        last = len(self.points) - count
        for start in range(first, last, count):
            for i in range(count):
                a, b = start + i, start + (i + 1) % count
                corners += [a, b, b + count, a, b + count, a + count]
        for i in range(1, count - 1):
            corners += [first, first + i + 1, first + i, last, last + i, last + i + 1]

    def block(self, joint: str, material: str, rings: Sequence[Ring], y: float = 0) -> None:
        loops = []
        for ring in rings:
            back, front, side = ring.back, ring.front, ring.half_width
            cut = 0.5 * min(side, (front - back) / 2)
            half = [(front, side - cut), (front - cut, side), (back + cut, side), (back, side - cut)]
            outline = half + [(x, -across) for x, across in reversed(half)]
            loops.append([(x, y + across, ring.z) for x, across in outline])
            self.skin += [(joint, ring.to_chest)] * len(outline)
        self.tube(material, loops)

    def axle(self, joint: str, material: str, center: Vector, radius: float, half_length: float) -> None:
        x, y, z = center
        angles = [math.pi * (i + 0.5) / 4 for i in range(8)]
        self.tube(material, [[(x + radius * math.sin(a), end, z + radius * math.cos(a)) for a in angles]
                             for end in (y - half_length, y + half_length)])
        self.skin += [(joint, 0)] * 2 * len(angles)


def add_trunk(figure: Figure) -> None:
    block = figure.block
    block("hips", "shell", [Ring(0.87, -0.05, 0.05, 0.04), Ring(0.98, -0.11, 0.11, 0.08),
                            Ring(1.01, -0.115, 0.115, 0.17), Ring(1.06, -0.1, 0.1, 0.15)])
    block("hips", "frame", [Ring(1.04 + 0.04 * i, -size, size, size + 0.03, i / 5)
                            for i, size in enumerate([0.07, 0.088, 0.07, 0.092, 0.075, 0.09])])
    block("chest", "paint", [Ring(1.21, -0.1, 0.11, 0.14), Ring(1.33, -0.14, 0.17, 0.22),
                             Ring(1.47, -0.14, 0.16, 0.24), Ring(1.54, -0.1, 0.08, 0.16)])
    block("chest", "frame", [Ring(1.33, 0.1, 0.18, 0.08), Ring(1.45, 0.1, 0.175, 0.11)])
    block("chest", "lamp", [Ring(1.36, 0.16, 0.188, 0.04), Ring(1.425, 0.16, 0.185, 0.06)])
    block("chest", "shell", [Ring(1.24, -0.19, -0.09, 0.1), Ring(1.3, -0.25, -0.1, 0.14),
                             Ring(1.5, -0.25, -0.1, 0.14), Ring(1.55, -0.2, -0.11, 0.11)])
    block("head", "frame", [Ring(1.52, -0.045, 0.045, 0.05, 1), Ring(1.61, -0.04, 0.04, 0.045)])
    block("head", "shell", [Ring(1.58, -0.06, 0.1, 0.07), Ring(1.63, -0.11, 0.125, 0.11),
                            Ring(1.75, -0.11, 0.125, 0.11), Ring(1.8, -0.07, 0.07, 0.075)])
    block("head", "frame", [Ring(1.655, 0, 0.135, 0.105), Ring(1.735, 0, 0.14, 0.112)])
    figure.axle("head", "paint", (-0.02, 0, 1.69), 0.045, 0.135)
    for y in SIDES.values():
        block("head", "lamp", [Ring(1.68, 0.12, 0.146, 0.024), Ring(1.715, 0.12, 0.148, 0.026)], y * 0.042)


def add_limbs(figure: Figure, side: str) -> None:
    block, axle, y = figure.block, figure.axle, SIDES[side] * HALF_HIPS
    thigh, shin, foot = f"thigh_{side}", f"shin_{side}", f"foot_{side}"
    axle(thigh, "frame", JOINTS[thigh][1], 0.07, 0.065)
    block(thigh, "shell", [Ring(0.58, -0.05, 0.055, 0.055), Ring(0.8, -0.08, 0.09, 0.078),
                           Ring(0.91, -0.065, 0.07, 0.065)], y)
    axle(shin, "frame", JOINTS[shin][1], 0.062, 0.068)
    block(shin, "paint", [Ring(0.15, -0.06, 0.065, 0.065), Ring(0.36, -0.1, 0.085, 0.085),
                          Ring(0.48, -0.055, 0.095, 0.07), Ring(0.57, 0.055, 0.095, 0.045)], y)
    axle(foot, "frame", JOINTS[foot][1], 0.052, 0.058)
    block(foot, "frame", [Ring(0, HEEL, TOE, 0.085), Ring(0.03, HEEL, TOE, 0.085)], y)
    block(foot, "shell", [Ring(0.03, -0.085, 0.195, 0.08), Ring(0.065, -0.08, 0.17, 0.075),
                          Ring(0.11, -0.055, 0.07, 0.05)], y)

    arm, forearm = f"arm_{side}", f"forearm_{side}"
    y = JOINTS[arm][1][1]
    block(arm, "shell", [Ring(1.36, -0.095, 0.095, 0.08), Ring(1.48, -0.11, 0.11, 0.095),
                         Ring(1.55, -0.06, 0.06, 0.055)], y)
    block(arm, "frame", [Ring(1.17, -0.038, 0.038, 0.038), Ring(1.38, -0.05, 0.05, 0.048)], y)
    axle(forearm, "frame", JOINTS[forearm][1], 0.052, 0.055)
    block(forearm, "paint", [Ring(0.9, -0.055, 0.055, 0.052), Ring(1.03, -0.08, 0.075, 0.072),
                             Ring(1.12, -0.06, 0.045, 0.055)], y)
    block(forearm, "frame", [Ring(0.76, -0.04, 0.045, 0.035), Ring(0.82, -0.06, 0.07, 0.052),
                             Ring(0.91, -0.035, 0.035, 0.035)], y)


def about(axis: int, angle: float) -> Rotation:
    x, y, z = (math.sin(angle / 2) * (axis == i) for i in range(3))
    return x, y, z, math.cos(angle / 2)


def product(*turns: Rotation) -> Rotation:
    x, y, z, w = turns[0]
    for a, b, c, d in turns[1:]:
        x, y, z, w = (w * a + x * d + y * c - z * b, w * b - x * c + y * d + z * a,
                      w * c + x * b - y * a + z * d, w * d - x * a - y * b - z * c)
    return x, y, z, w


def planted(phase: float) -> Vector:
    """The ankle's x and z, and the foot's pitch, as it rolls from its heel onto its toe."""
    pitch = 0.8 * max(0, (phase - 0.36) / (STANCE - 0.36)) ** 2 - 0.26 * max(0, 1 - phase / 0.12) ** 2
    edge = TOE if pitch > 0 else HEEL
    x = 0.3 - SPEED * PERIOD * phase + edge - edge * math.cos(pitch) + ANKLE * math.sin(pitch)
    return x, edge * math.sin(pitch) + ANKLE * math.cos(pitch), pitch


def ankle_at(phase: float) -> Vector:
    if phase <= STANCE:
        return planted(phase)
    # A cubic that leaves the ground at the speed that it had, and lands at that of the ground.
    t, small = (phase - STANCE) / (1 - STANCE), 1e-6
    leaving = [(after - before) / small for before, after in zip(planted(STANCE - small), planted(STANCE))]
    landing = (-SPEED * PERIOD, 0, 0)
    eased, bulge = t * t * (3 - 2 * t), (1 - STANCE) * t * (1 - t)
    x, z, pitch = (start + (end - start) * eased + bulge * (out - (out + into) * t)
                   for start, end, out, into in zip(planted(STANCE), planted(0), leaving, landing))
    return x, z + 0.03 * math.sin(math.pi * t) ** 2, pitch


def pose_at(phase: float) -> tuple[Vector, dict[str, Rotation]]:
    """Where the hips are, and each other joint's turn within its parent."""
    angle = 2 * math.pi * phase
    sway, bob = math.cos(angle - 0.6 * math.pi), math.cos(2 * angle - 1.2 * math.pi)
    hips = (0, 0.022 * sway, 0.912 + 0.02 * bob)
    twist = 0.13 * math.cos(angle)
    turns = {"chest": product(about(2, twist), about(1, 0.07 - 0.015 * bob), about(0, -0.03 * sway)),
             "head": product(about(0, 0.03 * sway), about(1, -0.05), about(2, -0.8 * twist))}
    for side, y in SIDES.items():
        x, z, pitch = ankle_at((phase + (1 - y) / 4) % 1)
        roll, drop = math.atan2(-hips[1], hips[2] - z), math.hypot(hips[1], hips[2] - z)
        lean, bend = -math.atan2(x, drop), math.acos(math.hypot(x, drop) / (2 * LEG))
        turns[f"thigh_{side}"] = product(about(0, roll), about(1, lean - bend))
        turns[f"shin_{side}"] = about(1, 2 * bend)
        turns[f"foot_{side}"] = product(about(1, -lean - bend), about(0, -roll), about(1, pitch))
        turns[f"arm_{side}"] = product(about(0, 0.09 * y), about(1, 0.04 + 0.42 * y * math.cos(angle)))
        turns[f"forearm_{side}"] = about(1, -0.55 + 0.28 * y * math.cos(angle - 0.5))
    return hips, turns


def y_up(values: Sequence[float]) -> list[float]:
    """A place or a rotation in glTF's axes, rounded so that no math library's last bits show."""
    return [round(value, 6) + 0.0 for value in (values[0], values[2], -values[1], *values[3:])]


class Accessors:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, object]] = []
        self.described: list[dict[str, object]] = []

    def add(self, code: str, rows: Sequence[Sequence[float]], **more: object) -> int:
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        self.described.append({"bufferView": len(self.views) - 1, "count": len(rows),
                               "componentType": {"B": 5121, "H": 5123, "f": 5126}[code],
                               "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])], **more})
        return len(self.described) - 1

    def add_bounded(self, rows: Sequence[Sequence[float]]) -> int:
        columns = [struct.unpack(f"{len(rows)}f", struct.pack(f"{len(rows)}f", *each)) for each in zip(*rows)]
        return self.add("f", rows, min=[min(each) for each in columns], max=[max(each) for each in columns])


def mesh_of(figure: Figure, accessors: Accessors) -> dict[str, object]:
    """Without normals, so that it is shaded flat and each part stays closed."""
    number = list(JOINTS).index
    weights = [(255 - round(255 * share), round(255 * share), 0, 0) for _, share in figure.skin]
    joints = [(number(joint) * (share < 1), number("chest") * (share > 0), 0, 0)
              for joint, share in figure.skin]
    attributes = {"POSITION": accessors.add_bounded([y_up(point) for point in figure.points]),
                  "JOINTS_0": accessors.add("B", joints),
                  "WEIGHTS_0": accessors.add("B", weights, normalized=True)}
    return {"name": "walker", "primitives": [
        {"attributes": attributes, "indices": accessors.add("H", [[each] for each in corners]), "material": i}
        for i, corners in enumerate(figure.corners.values())]}


def clip_of(accessors: Accessors) -> dict[str, object]:
    poses = [pose_at(key % KEYS / KEYS) for key in range(KEYS + 1)]
    times = accessors.add_bounded([[PERIOD * key / KEYS] for key in range(KEYS + 1)])
    tracks = [("hips", "translation", [y_up(hips) for hips, _ in poses])]
    tracks += [(joint, "rotation", [y_up(turns[joint]) for _, turns in poses]) for joint in poses[0][1]]
    return {"name": "walk",
            "samplers": [{"input": times, "output": accessors.add("f", values)} for _, _, values in tracks],
            "channels": [{"sampler": i, "target": {"node": list(JOINTS).index(joint), "path": path}}
                         for i, (joint, path, _) in enumerate(tracks)]}


def glb() -> bytes:
    figure, accessors = Figure(), Accessors()
    add_trunk(figure)
    for side in SIDES:
        add_limbs(figure, side)
    nodes: list[dict[str, object]] = []
    for name, (parent, place) in JOINTS.items():
        origin = JOINTS[parent][1] if parent else (0, 0, 0)
        nodes.append({"name": name, "translation": y_up([a - b for a, b in zip(place, origin)])})
        if children := [i for i, (above, _) in enumerate(JOINTS.values()) if above == name]:
            nodes[-1]["children"] = children
    unbinding = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *y_up([-x for x in place]), 1]
                 for _, place in JOINTS.values()]
    document = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, len(nodes)]}],
        "nodes": [*nodes, {"name": "walker", "mesh": 0, "skin": 0}],
        "skins": [{"joints": list(range(len(nodes))), "inverseBindMatrices": accessors.add("f", unbinding)}],
        "meshes": [mesh_of(figure, accessors)], "animations": [clip_of(accessors)],
        "materials": [{"name": name, "emissiveFactor": [glow * each for each in color],
                       "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": metallic,
                                                "roughnessFactor": roughness}}
                      for name, (color, metallic, roughness, glow) in MATERIALS.items()],
        "accessors": accessors.described, "bufferViews": accessors.views,
        "buffers": [{"byteLength": len(accessors.data)}]}
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(accessors.data), b"BIN") + accessors.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


if __name__ == "__main__":
    (Path(__file__).resolve().parents[2] / "graphs/data/walker.glb").write_bytes(glb())
