"""Running programs."""

from __future__ import annotations

import _thread
import contextlib
import ctypes
import math
import queue
import threading
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import places, poured, to_c
from ._camera import Camera, write_options
from ._errors import Canceled, Diagnostic, InvalidError, UnknownName
from ._errors import check, diagnostics_of, invalid
from ._library import CANCELED, OK, AnyPath, CHit, CInstanceOptions, CNamedPath, CReport, Engine, Handle
from ._library import Layer, Progress, decode, encode, entries, int32, library, terminated
from ._program import Program
from ._values import new_handle, to_python, to_value


@dataclass(frozen=True)
class Cost:
    """What one node has cost so far."""

    node: str
    type: str
    runs: int
    seconds: float
    bytes_copied: int


@dataclass(frozen=True, eq=False)
class Hits:
    """An element for each ray. `body` is the index among the bodies; it and `id` are -1 for a mesh, for cloth
    and for a miss. The distance of a miss is infinite."""

    hit: NDArray[np.bool_]
    body: NDArray[np.int32]
    id: NDArray[np.int32]
    distance: NDArray[np.float32]
    position: NDArray[np.float32]
    normal: NDArray[np.float32]


class _Relay:
    """Runs a call on a thread of its own, because Python handles Ctrl-C only while its main thread is free.
    Progress comes back to the caller's thread, where a user interface may be touched."""

    def __init__(self, handle: Handle, progress: Callable[[int], object] | None) -> None:
        self._handle = handle
        self._progress = progress
        self._frames: queue.SimpleQueue[int | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._failures: list[BaseException] = []
        # Taken by the worker as it begins, or by an interrupt that comes before that.
        self._turn = threading.Lock()
        self._running = threading.Lock()

    def report(self, frame: int) -> int:
        self._frames.put(frame)
        return self._replies.get()

    def _next_frame(self) -> int | None:
        """A signal that comes just before a wait, or to another thread, is handled only after the wait."""
        while True:
            with contextlib.suppress(queue.Empty):
                return self._frames.get(timeout=0.02)

    def _work(self, call: Callable[[], None]) -> None:
        with self._running:
            try:
                if self._turn.acquire(blocking=False):
                    call()
            except BaseException as problem:
                self._failures.append(problem)
        self._frames.put(None)

    def _stop(self) -> None:
        if self._turn.acquire(blocking=False):
            return
        library.scree_instance_cancel(self._handle)
        self._replies.put(CANCELED)
        self._running.acquire()
        if not (self._failures and isinstance(self._failures.pop(), Canceled)):
            # The request came too late, so spend it on a call of our own.
            library.scree_instance_evaluate(self._handle, 0)

    def run(self, call: Callable[[], None]) -> None:
        try:
            # threading.Thread can lose an interrupt that comes while it starts or is freed.
            _thread.start_new_thread(self._work, (call,))
            while (frame := self._next_frame()) is not None and self._progress is not None:
                self._progress(frame)
                self._replies.put(OK)
        except BaseException:
            self._stop()
            raise
        if self._failures:
            raise self._failures.pop()


class Instance:
    """One running copy of a program. It serves one thread at a time, and an error leaves it usable.

    `outputs` names the only ones to compute. `max_memory` is in bytes, and `timeout` in seconds over all
    calls since one last ran out of them. `cache_budget` is the bytes for results that may be wanted again.
    `bake` is a folder that keeps the simulations' frames, and `replace_stale` lets a stale one go.
    `progress` is called, on the caller's thread, as each frame is reached.
    """

    def __init__(self, program: Program, inputs: Mapping[str, Any] | None = None, *,
                 outputs: Iterable[str] = (), threads: int = 0, max_memory: int = 0, timeout: float = 0,
                 engine: Engine | None = None, bake: AnyPath | None = None, replace_stale: bool = False,
                 profile: bool = False, progress: Callable[[int], object] | None = None,
                 cache_budget: int = 0) -> None:
        for name, size in ("max_memory", max_memory), ("cache_budget", cache_budget):
            if size < 0:
                raise invalid(f"'{name}' cannot be negative")
        self.program = program
        self._outputs = [outputs] if isinstance(outputs, str) else list(outputs)
        self._progress = progress
        self._relays: list[_Relay] = []
        self._options: dict[str, Any] = dict(threads=threads, max_memory=max_memory, timeout=timeout,
                                             engine=engine, profile=profile, cache_budget=cache_budget)
        options = CInstanceOptions(
            ctypes.sizeof(CInstanceOptions), int32(threads), profile, max_memory, timeout, encode(engine),
            terminated(ctypes.c_char_p, map(encode, self._outputs)), encode(bake), replace_stale,
            cache_budget=cache_budget)
        if progress is not None:
            relays = self._relays  # Not self, or only the garbage collector could free the instance.
            options.progress = Progress(lambda _user, frame: relays[0].report(frame))
        self._callbacks = {program._callbacks}
        self._handle = Handle(library.scree_instance_free, (self._callbacks, options))
        check(library.scree_instance_new(program._handle, ctypes.byref(options), self._handle.out))
        for name, value in (inputs or {}).items():
            self.set(name, value)

    def __copy__(self) -> Instance:
        """Another instance with the same inputs, at the same frame. It has no bake: one has one writer."""
        twin = Instance.__new__(Instance)
        twin.__setstate__(self.__getstate__())
        return twin

    def __deepcopy__(self, _memo: object) -> Instance:
        return self.__copy__()

    def __getstate__(self) -> dict[str, Any]:
        return dict(program=self.program, saved=self.save(),
                    options=dict(self._options, outputs=self._outputs, progress=self._progress))

    def __setstate__(self, state: dict[str, Any]) -> None:
        Instance.__init__(self, state["program"], **state["options"])
        self.restore(state["saved"])

    def __enter__(self) -> Instance:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the instance's memory and its bake now. Its outputs stay valid."""
        self._handle = Handle(library.scree_instance_free)

    def _run(self, function: Any, *arguments: Any) -> None:
        handle = self._handle

        def call() -> None:
            self.program._callbacks.check(function(handle, *arguments))

        if self._progress is None and threading.get_ident() != threading.main_thread().ident:
            return call()
        relay = _Relay(handle, self._progress)
        self._relays.append(relay)
        try:
            relay.run(call)
        finally:
            self._relays.remove(relay)

    def _value(self, input: str, value: Any) -> Handle:
        wanted = self.program.inputs[input].type if input in self.program.inputs else ""
        if wanted == "rotation" and np.shape(value) == (3,):
            value = self.program.parse(input, str([float(angle) for angle in value]))
        return to_value(value, wanted, f"the input '{input}'")

    def set(self, input: str, value: Any) -> None:
        """Sets an input for all frames. A geometry input also takes a path, and a rotation Euler angles."""
        check(library.scree_instance_set(self._handle, encode(input), self._value(input, value)))

    def set_from(self, frame: int, input: str, value: Any) -> None:
        """Sets it for this frame and all later ones. The change is recorded, so a replay is the same."""
        check(library.scree_instance_set_from(self._handle, int32(frame), encode(input),
                                              self._value(input, value)))

    def forget_before(self, frame: int) -> None:
        """Lets go of the changes that ended before this frame. Earlier frames are refused from then on."""
        self._run(library.scree_instance_forget_before, int32(frame))

    def update(self, program: Program) -> None:
        """Goes on with an edited program, and keeps the results that the edit and changed files do not feed.
        Inputs keep what was set on those of their names."""
        check(library.scree_instance_update(self._handle, program._handle))
        self._callbacks.discard(self.program._callbacks)
        self._callbacks.update([program._callbacks, *self.program._callbacks.parts])
        self.program = program

    def evaluate(self, frame: int | None = None) -> Instance:
        """Goes to any frame, by default the graph's last, and returns the instance."""
        self._run(library.scree_instance_evaluate, int32(self.program.frames[-1] if frame is None else frame))
        return self

    def __getitem__(self, output: str) -> Any:
        """An output of the frame that was last evaluated. It stays as it is when the instance moves on."""
        value = new_handle(self.program._callbacks)
        try:
            check(library.scree_instance_output(self._handle, encode(output), value.out))
        except InvalidError as error:
            if output in self:
                raise
            raise UnknownName(str(error), error.diagnostics) from None
        return to_python(value)

    def __iter__(self) -> Iterator[str]:
        """The names of the outputs that it computes."""
        return (name for name in self.program.outputs if not self._outputs or name in self._outputs)

    def raycast(self, output: str, origins: ArrayLike, directions: ArrayLike, *, length: float = math.inf,
                collision_mask: int = -1) -> Hits:
        """Where rays first meet the bodies or the faces of an output, in the frame that was last evaluated.
        Both arrays have the shape (..., 3), and are broadcast against each other."""
        starts, ways = places(origins, "origins"), places(directions, "directions")
        try:
            starts, ways = np.broadcast_arrays(starts, ways)
        except ValueError:
            raise invalid(f"'origins' has the shape {starts.shape}, but 'directions' {ways.shape}") from None
        hits = np.empty(starts.shape[:-1], CHit)
        check(library.scree_instance_raycast(
            self._handle, encode(output), to_c(starts.reshape(-1, 3), "'origins'"),
            to_c(ways.reshape(-1, 3), "'directions'"), length, int32(collision_mask), hits.ctypes.data))
        return Hits(hits["hit"] != 0, hits["body"], hits["id"], hits["distance"], hits["position"],
                    hits["normal"])

    def write(self, *files: AnyPath | tuple[str, AnyPath], frames: range | None = None,
              size: tuple[int, int] = (0, 0), camera: Camera | Sequence[float] | None = None,
              look_at: Sequence[float] | None = None, fov: float = 0, color_by: str | None = None,
              layer: Layer | None = None, id_by: str | None = None) -> None:
        """Evaluates the frames and writes each path, or (output, path), as `scree run -o` does. The other
        options are for pictures."""
        frames = self.program.frames if frames is None else frames
        if not hasattr(frames, "step"):
            raise TypeError(f"'frames' must be a range, as in range(1, 25), not {type(frames).__name__}")
        if frames.step != 1:
            raise invalid("'frames' must have a step of 1")
        named = [file if isinstance(file, tuple) else (None, file) for file in files]
        listed = terminated(CNamedPath, ((encode(output), encode(path)) for output, path in named))
        self._run(library.scree_instance_write, listed, int32(frames.start), int32(frames.stop - 1),
                  write_options(size, camera, look_at, fov, color_by, layer, id_by))

    def cancel(self) -> None:
        """From any thread: makes the running call, or else the next, raise Canceled."""
        check(library.scree_instance_cancel(self._handle))

    def save(self) -> bytes:
        """The state of the simulations and the recorded inputs, for an instance of the same graph."""
        return poured(lambda sink: self._run(library.scree_instance_save, sink, None))

    def restore(self, saved: bytes) -> None:
        self._run(library.scree_instance_restore, bytes(saved), len(saved))

    def _report(self) -> CReport:
        report = ctypes.POINTER(CReport)()
        check(library.scree_instance_report(self._handle, ctypes.byref(report)))
        return report.contents

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return diagnostics_of(self._report().warnings)

    @property
    def frame_warnings(self) -> tuple[Diagnostic, ...]:
        """Those that a new instance would have if it evaluated the present frame."""
        return diagnostics_of(self._report().frame_warnings)

    @property
    def cached_bytes(self) -> int:
        return int(self._report().cached_bytes)

    @property
    def profile(self) -> list[Cost]:
        """The slowest node first. It is empty unless the instance was made with `profile`."""
        return [Cost(decode(row.node), decode(row.type), row.runs, row.seconds, row.bytes_copied)
                for row in (pointer.contents for pointer in entries(self._report().profile))]

    @property
    def peak_memory(self) -> int:
        """The most bytes that arrays took at once."""
        return int(self._report().peak_memory)
