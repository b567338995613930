"""With OpenUSD: opens a stage, validates it, and reports its prims on some frames."""
import json
import sys

import pxr.UsdShade
from pxr import Usd, UsdGeom, UsdValidation


def describe(prim, time):
    found = {"type": prim.GetTypeName(), "label": prim.GetDisplayName() or prim.GetName()}
    for attribute in prim.GetAttributes():
        if attribute.HasAuthoredValue():
            found[attribute.GetName()] = attribute.Get(time)
    if prim.IsA(UsdGeom.PointInstancer):
        matrices = UsdGeom.PointInstancer(prim).ComputeInstanceTransformsAtTime(time, time)
        found["matrices"] = [matrix.GetTranspose() for matrix in matrices]
    if prim.HasAPI(pxr.UsdShade.MaterialBindingAPI):
        found["material"] = pxr.UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].GetPrim().GetName()
    return found


def plain(value):
    if hasattr(value, "resolvedPath"):
        return value.resolvedPath
    if hasattr(value, "imaginary"):
        return [*value.imaginary, value.real]
    return list(value)


path, report, *frames = sys.argv[1:]
stage = Usd.Stage.Open(path)
validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
result = {frame: {str(prim.GetPath()): describe(prim, Usd.TimeCode(int(frame))) for prim in stage.Traverse()}
          for frame in frames}
complaints = [error.GetMessage() for error in UsdValidation.ValidationContext(validators).Validate(stage)]
with open(report, "w") as file:
    json.dump({"complaints": complaints, **result}, file, default=plain)
