"""What a run leaves on objects so that it can be removed later, also after saving, and the removal."""

from __future__ import annotations

import uuid
from typing import Any

import bpy  # type: ignore

from .changes import Changes, delete
from .engine import Problem

# Custom properties. The first holds the result's token, and the others hold it beside the earlier state.
MADE, HIDDEN, BAKED = "scree_result", "scree_hidden", "scree_baked"
CONSTRAINT = "Scree Bake"
CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


def action_of(owner: Any) -> Any:
    return owner.animation_data.action if owner.animation_data else None


def shape_keys_of(target: Any) -> Any:
    return getattr(target.data, "shape_keys", None)


def is_ours(data: Any) -> bool:
    return data is not None and MADE in data


def require_editable(target: Any) -> None:
    if target.library is not None:
        raise Problem(f"'{target.name}' is linked from another file, so it cannot be changed. Make it local "
                      "or an override, or turn off Replace")


class Result:
    """One run's additions to a scene."""

    def __init__(self, changes: Changes, label: str) -> None:
        self.changes, self.label, self.token = changes, label, uuid.uuid4().hex
        self.notes: list[str] = []
        self._collection: Any = None
        self._baked: set[Any] = set()

    def add(self, made: Any) -> Any:
        """The collection joins the scene last, since until then a new object costs no update."""
        self.changes.made(made)
        if self._collection is None:
            self._collection = self.changes.made(bpy.data.collections.new(self.label))
            self._collection[MADE] = self.token
        for name in HIDDEN, BAKED:
            made.pop(name, None)
        made[MADE] = self.token
        self._collection.objects.link(made)
        return made

    def is_new(self, target: Any) -> bool:
        return bool(target.get(MADE) == self.token)

    def hide(self, target: Any) -> None:
        require_editable(target)
        if HIDDEN in target and target.hide_render:
            return
        is_listed = bpy.context.view_layer.objects.get(target.name) == target
        was_hidden = not is_listed or target.hide_get()
        self.changes.tag(target, HIDDEN, {"result": self.token, "render": target.hide_render,
                                          "viewport": was_hidden})
        self.changes.set(target, "hide_render", True)
        if not was_hidden:
            self.changes.on_success(lambda: target.hide_set(True))

    def remember(self, target: Any) -> None:
        """Comes before an object is animated. After an earlier bake, what was there before that counts."""
        if self.is_new(target) or target in self._baked:
            return
        require_editable(target)
        self._baked.add(target)
        action, constraint = action_of(target), target.constraints.get(CONSTRAINT)
        if BAKED in target and (is_ours(action) or constraint):
            state = target[BAKED].to_dict()
        else:
            state = {name: getattr(target, name)[:] for name in CHANNELS}
            state.update(hide_viewport=target.hide_viewport, hide_render=target.hide_render)
        if action is not None and not is_ours(action):
            # The reference also keeps the action in the file.
            state["action"] = action
        self.changes.tag(target, BAKED, {**state, "result": self.token})
        if constraint:
            self.changes.set(constraint, "name", CONSTRAINT + " (replaced)")
            self.changes.on_success(lambda: _remove_constraint(target, constraint))

    def action_for(self, owner: Any) -> Any:
        """Gives it an action of this result's, which starts as a copy of its present one."""
        present = action_of(owner)
        if present is not None and present.get(MADE) == self.token:
            return present
        is_object = isinstance(owner, bpy.types.Object)
        is_users = is_object and not self.is_new(owner)
        if is_users:
            self.remember(owner)
            if not owner.animation_data:
                self.changes.on_failure(owner.animation_data_clear)
        animation = owner.animation_data_create()
        action = self.changes.made(present.copy() if present else bpy.data.actions.new(""))
        action.name = name = f"{owner.name if is_object else owner.user.name} Scree"
        action[MADE], action.use_fake_user = self.token, False
        if not is_users:
            animation.action = action
            return action
        if animation.use_tweak_mode:
            raise Problem(f"'{owner.name}' has an NLA strip in tweak mode. Leave that mode first")
        self.changes.set(animation, "action", action)
        if is_ours(present):
            self.changes.on_success(lambda: replace_unused(present, action, name))
        elif present is not None:
            self.notes.append(f"'{owner.name}' got a copy of its action '{present.name}' with the bake in "
                              "it. Remove Result puts the action back")
        return action

    def finish(self, scene: Any) -> None:
        if self._collection is not None:
            scene.collection.children.link(self._collection)
        self.changes.on_success(lambda: self._list(scene))

    def _list(self, scene: Any) -> None:
        entry = scene.scree.results.add()
        entry.name, entry.key = self.label, self.token
        _forget_empty(scene)


def replace_unused(old: Any, new: Any, name: str) -> None:
    if old.users == 0:
        delete([old])
        new.name = name


def _remove_constraint(target: Any, constraint: Any) -> None:
    rest = constraint.target
    target.constraints.remove(constraint)
    helpers = [each for each in (rest, rest and rest.parent) if is_ours(each)]
    actions = [action for each in helpers if (action := action_of(each))]
    delete(helpers)
    delete(each for each in actions if each.users == 0)


def _tokens_of(target: Any) -> set[str]:
    keys = shape_keys_of(target)
    return {target.get(MADE), keys and keys.get(MADE),
            *(target[name].get("result") for name in (HIDDEN, BAKED) if name in target)}


def _forget_empty(scene: Any) -> None:
    """Drops the results of which nothing is left."""
    present = {token for each in scene.objects for token in _tokens_of(each)}
    results = scene.scree.results
    gone = {each.key for each in results} - present
    delete([each for each in bpy.data.collections
            if each.get(MADE) in gone and not each.objects and not each.children])
    for i in reversed(range(len(results))):
        if results[i].key in gone:
            results.remove(i)


def _unbake(target: Any) -> None:
    state = target[BAKED].to_dict()
    if constraint := target.constraints.get(CONSTRAINT):
        target.constraints.remove(constraint)
    if is_ours(action := action_of(target)):
        target.animation_data.action = state.get("action")
        if action.users == 0:
            bpy.data.actions.remove(action)
        for name in *CHANNELS, "hide_viewport", "hide_render":
            setattr(target, name, state[name])
    del target[BAKED]


def _clear_shape_keys(target: Any) -> None:
    action = action_of(shape_keys_of(target))
    target.shape_key_clear()
    if is_ours(action) and action.users == 0:
        bpy.data.actions.remove(action)


def _show_again(target: Any, view_layer: Any) -> None:
    target.hide_render = bool(target[HIDDEN]["render"])
    if not target[HIDDEN]["viewport"] and view_layer.objects.get(target.name) == target:
        target.hide_set(False)
        target.select_set(True)
    del target[HIDDEN]


def _delete_made(token: str) -> None:
    """An object that the user has moved out of the result's collection stays."""
    made = {each for collection in bpy.data.collections if collection.get(MADE) == token
            for each in collection.objects if each.get(MADE) == token}
    used = {data for each in made for data in (each.data, action_of(each)) if data is not None}
    used |= {modifier.node_group for each in made for modifier in each.modifiers
             if modifier.type == "NODES" and is_ours(modifier.node_group)}
    delete(made)
    delete(each for each in used if each.users == 0)


def remove_last(context: Any) -> None:
    scene = context.scene
    token = scene.scree.results[-1].key
    _delete_made(token)
    for target in [each for each in scene.objects if each.library is None and token in _tokens_of(each)]:
        if target.get(MADE) == token:
            del target[MADE]
        if (keys := shape_keys_of(target)) is not None and keys.get(MADE) == token:
            _clear_shape_keys(target)
        if HIDDEN in target and target[HIDDEN]["result"] == token:
            _show_again(target, context.view_layer)
        if BAKED in target and target[BAKED]["result"] == token:
            _unbake(target)
    _forget_empty(scene)
