"""Statuses as exceptions, and exceptions in callbacks as statuses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable

from ._library import CANCELED, INVALID, OK, decode, entries, library


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. Lines and columns count from 1, and are 0 where there is no place."""

    text: str
    message: str
    hint: str
    file: str
    line: int
    column: int
    notes: tuple[Diagnostic, ...]

    def __str__(self) -> str:
        return self.text


class Error(Exception):
    """Its text is what the command line would print."""

    def __init__(self, text: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(text)
        self.diagnostics = diagnostics


class InvalidError(Error):
    """The graph, an input or an argument is wrong."""


class UnknownName(InvalidError, KeyError):
    """No attribute or output has this name."""

    def __str__(self) -> str:
        return Exception.__str__(self)  # KeyError would put it in quotes.


class RunError(Error):
    """Something went wrong while running."""


class Canceled(Error):
    """Instance.cancel stopped the call."""


def invalid(message: str) -> InvalidError:
    text = "error: " + message
    return InvalidError(text, (Diagnostic(text, message, "", "", 0, 0, ()),))


def diagnostics_of(pointers: Any) -> tuple[Diagnostic, ...]:
    return tuple(
        Diagnostic(decode(each.text), decode(each.message), decode(each.hint), decode(each.file), each.line,
                   each.column, diagnostics_of(each.notes))
        for each in (pointer.contents for pointer in entries(pointers)))


def check(status: int) -> None:
    if status != OK:
        last = library.scree_last_error().contents
        kind = {INVALID: InvalidError, CANCELED: Canceled}.get(status, RunError)
        raise kind(decode(last.text), diagnostics_of(last.diagnostics))


class Callbacks:
    """Wraps the Python functions that a program calls, and ties their exceptions to the errors they cause."""

    def __init__(self) -> None:
        self._alive: list[Any] = []
        self._raised: dict[str, BaseException] = {}
        self.parts: set[Callbacks] = set()

    def wrap(self, prototype: Any, function: Callable[..., None]) -> Any:
        raised = self._raised

        def call(_user: object, *arguments: Any) -> int:
            try:
                function(*arguments)
            except BaseException as problem:
                message, hint = f"{type(problem).__name__}: {problem}", ""
                if isinstance(problem, Error) and problem.diagnostics:
                    message, hint = problem.diagnostics[0].message, problem.diagnostics[0].hint
                texts = [text.replace("\0", " ").encode("utf-8", "replace") for text in (message, hint)]
                raised[decode(texts[0])] = problem
                return int(library.scree_fail(*texts))
            return OK

        self._alive.append(prototype(call))
        return self._alive[-1]

    def check(self, status: int) -> None:
        try:
            check(status)
        except Error as error:
            raised = {}
            for part in (self, *self.parts):
                raised.update(part._raised)
                part._raised.clear()
            for message, cause in raised.items():
                if any(each.message.endswith(message) for each in error.diagnostics):
                    if not isinstance(cause, Exception):
                        raise cause from None
                    raise error from cause
            raise
