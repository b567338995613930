"""With OpenUSD: opens a stage, validates it, and reports its prims on some frames."""
import json
import sys

from pxr import Usd, UsdGeom, UsdShade, UsdValidation


def describe(prim, time):
    # As a renderer does for motion blur, what lies between frames is worked out from the frame before.
    frame = Usd.TimeCode(int(time.GetValue()))
    found = {"type": prim.GetTypeName()}
    for attribute in prim.GetAttributes():
        if attribute.HasAuthoredValue():
            found[attribute.GetName()] = attribute.Get(time)
    if prim.IsA(UsdGeom.PointInstancer):
        matrices = UsdGeom.PointInstancer(prim).ComputeInstanceTransformsAtTime(time, frame)
        found["matrices"] = [matrix.GetTranspose() for matrix in matrices]
    if prim.IsA(UsdGeom.PointBased):
        found["places"] = UsdGeom.PointBased(prim).ComputePointsAtTime(time, frame)
    if prim.IsA(UsdShade.Shader):
        found["sources"] = {each.GetBaseName(): source.GetPrimPath().pathString
                            for each in UsdShade.Shader(prim).GetInputs()
                            for source in each.GetAttr().GetConnections()}
    if prim.HasAPI(UsdShade.MaterialBindingAPI):
        material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()
        found["material"] = material.GetPrim().GetName()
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
result = {frame: {str(prim.GetPath()): describe(prim, Usd.TimeCode(float(frame)))
                  for prim in stage.Traverse()}
          for frame in frames}
complaints = [error.GetMessage() for error in UsdValidation.ValidationContext(validators).Validate(stage)]
with open(report, "w") as file:
    json.dump({"complaints": complaints, **result}, file, default=plain)
