"""The plug-in for pytest. It is apart from the package, because importing that makes GPU runtimes
load gputap, and pytest imports every plug-in in every run."""

from __future__ import annotations

import contextlib
import importlib
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

import pytest

if TYPE_CHECKING:
    import gputap

_LINES_SHOWN = 5
_SINGULAR = {"launches": "launch", "waits": "wait", "transfers": "transfer", "bytes": "byte"}


class Budget(Protocol):
    def __call__(
        self, *, launches: int | None = None, waits: int | None = None, bytes: int | None = None
    ) -> contextlib.AbstractContextManager[gputap.Profile]: ...


def pytest_collection_finish(session: pytest.Session) -> None:
    """This is before any fixture has started a GPU runtime."""
    if any("gpu_budget" in getattr(item, "fixturenames", ()) for item in session.items):
        importlib.import_module("gputap")


def _counted(count: int, plural: str) -> str:
    return f"{count:,} {_SINGULAR[plural] if count == 1 else plural}"


def _describe_excess(profile: gputap.Profile, name: str, count: int, limit: int) -> str:
    """With the lines that have most of it."""
    column = "transfers" if name == "bytes" else name
    lines = [line for line in profile.json["lines"] if line[column]]
    lines.sort(key=lambda line: line[column], reverse=True)
    described = [f"{_counted(count, name)}, and the budget is {limit:,}"]
    for line in lines[:_LINES_SHOWN]:
        text = f": {line['text']}" if line["text"] else ""
        site = line["site"] or "an unknown line"
        described.append(f"  {_counted(line[column], column)} at {site}{text}")
    return "\n".join(described)


def _doubts(profile: gputap.Profile) -> list[str]:
    from gputap._profile import describe

    # A block may rightly launch nothing.
    doubts = [describe(each) for each in profile.diagnoses if each["code"] != "no-kernels"]
    if profile.json["commands"]["filtered"] != 0:
        doubts.append("A filter in gputap.conf or in a GPUTAP_ variable left commands out.")
    return doubts


def _judge(profile: gputap.Profile, limits: dict[str, int | None]) -> list[str]:
    if doubts := _doubts(profile):
        return ["the work was not recorded whole, so it cannot be judged", *doubts]
    problems = []
    for name, limit in limits.items():
        count = profile.json["counts"][name]
        if limit is not None and count is None:
            problems.append(f"the {name} are unknown, since gputap's settings leave some out")
        elif limit is not None and count > limit:
            problems.append(_describe_excess(profile, name, count, limit))
    return problems


@contextlib.contextmanager
def _budget(
    *, launches: int | None = None, waits: int | None = None, bytes: int | None = None
) -> Iterator[gputap.Profile]:
    __tracebackhide__ = True
    import gputap

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gputap.ProfileWarning)
        with gputap.profile(sample=0) as profile:
            yield profile
    if problems := _judge(profile, {"launches": launches, "waits": waits, "bytes": bytes}):
        pytest.fail("gpu_budget: " + "\n".join(problems))


@pytest.fixture
def gpu_budget() -> Budget:
    """Fails the test if a `with` block has more launches, waits or transferred bytes than given."""
    return _budget
