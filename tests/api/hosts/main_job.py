"""main_job GRAPH LAST_FRAME FILE: writes the scene, and prints where its bodies end up."""

import sys

import scree

instance = scree.Instance(scree.Program(sys.argv[1]))
instance.write(sys.argv[3], frames=range(1, int(sys.argv[2]) + 1))
for number in instance["scene"].physics["position"].flat:
    print(f"{number:.9g}")
