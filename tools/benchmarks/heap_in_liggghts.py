"""The baseline of flow_sand in flows.cpp."""
import re
import subprocess
from pathlib import Path

# `fix nve` does not turn the grains. Their friction is that which Scree gives its grains for a slope of 0.6.
SCRIPT = """atom_style granular
atom_modify map array sort 200 0.04
boundary s s s
newton off
communicate single vel yes
units si
hard_particles yes
read_data grains.data
neighbor 0.006 bin
neigh_modify delay 0
fix kn all property/global kn peratomtypepair 2 {stiffness}
fix kt all property/global kt peratomtypepair 2 {side_stiffness}
fix gn all property/global gamman peratomtypepair 2 {damping}
fix gt all property/global gammat peratomtypepair 2 {damping}
fix mu all property/global coefficientFriction peratomtypepair 2 0.214 1.1 1.1 1.1
pair_style gran model hooke/stiffness tangential history
pair_coeff * *
fix floor all wall/gran model hooke/stiffness tangential history primitive type 2 zplane 0
fix weight all gravity 9.81 vector 0 0 -1
fix move all nve
timestep {step}
run {steps}
write_dump all custom dump.txt x y z
"""


def run(folder: str, threads: int, stiffness: float, damping: float, step: float, steps: int) -> float:
    """Reads grains.data in the folder and writes places.txt. Gives the seconds that the steps took."""
    script = SCRIPT.format(stiffness=f"{stiffness} " * 4, side_stiffness=f"{0.73 * stiffness} " * 4,
                           damping=f"{damping} " * 4, step=step, steps=steps)
    Path(folder, "heap.in").write_text(script)
    command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(threads),
               "liggghts", "-in", "heap.in"]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    seconds = re.search(r"Loop time of (\S+)", printed)
    if not seconds:
        raise RuntimeError(printed)
    Path(folder, "places.txt").write_text(Path(folder, "dump.txt").read_text().split("x y z")[1])
    return float(seconds[1])
