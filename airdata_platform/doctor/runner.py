"""Run checks one after another, each within a time limit, and clean up after them whatever happens.

A check runs in a thread of its own, because a driver that waits for a server heeds neither a time limit nor Ctrl-C.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass

from airdata_platform.doctor.findings import WHOLE_PART, Finding, Outcome
from airdata_platform.errors import AirdataError, explain
from airdata_platform.sources.checks import Check, Doubt, NotTried

_SET_UP, _CLEAN_UP = "set-up", "clean-up"
_INTERRUPTED = "The command was interrupted."
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Plan:
    """The checks of one part."""

    checks: Sequence[Check]
    clean_up: Callable[[], None] | None = None
    """Called at the end, if a check that writes was started."""
    leftovers: str = ""
    """What the user must remove if that fails."""


def _in_background(function: Callable[[], str]) -> Future[str]:
    """Call `function` in a thread that, unlike an executor's, does not keep the program from ending."""
    future: Future[str] = Future()

    def call() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


def _judge(error: Exception) -> tuple[Outcome, str]:
    if isinstance(error, NotTried):
        return Outcome.NOT_TRIED, str(error)
    if isinstance(error, Doubt):
        return Outcome.WARNING, str(error)
    if isinstance(error, AirdataError | OSError):
        return Outcome.FAILED, explain(error)
    return Outcome.FAILED, f"Unexpected {type(error).__name__}: {error}"


class Runner:
    def __init__(self, seconds: float, hide: Callable[[str], str], show: Callable[[Finding], None]) -> None:
        """`hide` takes the secrets out of a text, and `show` gets each finding as soon as it is made."""
        self._seconds, self._hide, self._show = seconds, hide, show
        self.findings: list[Finding] = []
        self.was_interrupted = False

    @contextmanager
    def catching_interrupts(self) -> Iterator[None]:
        """In the block, a first Ctrl-C or SIGTERM ends the checks in good order, and a second ends them at once."""

        def note(*_: object) -> None:
            if self.was_interrupted:
                raise KeyboardInterrupt
            self.was_interrupted = True
            # Not by print, which this handler may have interrupted.
            os.write(2, b"Stopping, and cleaning up. Another Ctrl-C leaves at once.\n")

        with ExitStack() as stack:
            for number in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, note))
            yield

    def record(self, part: str, check: str, outcome: Outcome, message: str) -> None:
        self.findings.append(Finding(part, check, outcome, self._hide(message)))
        self._show(self.findings[-1])

    def run_part(self, part: str, prepare: Callable[[], AbstractContextManager[Plan]]) -> None:
        if self.was_interrupted:
            self.record(part, WHOLE_PART, Outcome.NOT_TRIED, _INTERRUPTED)
            return
        with ExitStack() as stack:
            try:
                plan = stack.enter_context(prepare())
            except Exception as error:
                self._record_unprepared(part, *_judge(error))
                return
            self._run_plan(part, plan)

    def _record_unprepared(self, part: str, outcome: Outcome, message: str) -> None:
        """Record why none of a part's checks can run. A fault that an earlier part has shown is not repeated."""
        for earlier in self.findings:
            if earlier.outcome is Outcome.FAILED and earlier.message == self._hide(message):
                outcome, message = Outcome.NOT_TRIED, f"See `{earlier.check}` under {earlier.part}."
        self.record(part, _SET_UP if outcome is Outcome.FAILED else WHOLE_PART, outcome, message)

    def _run_plan(self, part: str, plan: Plan) -> None:
        passed: set[str] = set()
        has_written = False
        try:
            for check in plan.checks:
                if self.was_interrupted:
                    self.record(part, check.name, Outcome.NOT_TRIED, _INTERRUPTED)
                elif check.needs and check.needs not in passed:
                    self.record(part, check.name, Outcome.NOT_TRIED, f"It needs `{check.needs}` to work first.")
                else:
                    has_written |= check.writes
                    outcome, message = self._attempt(check)
                    if self.was_interrupted and outcome is Outcome.FAILED:
                        # Ctrl-C also reaches a program that the check has started.
                        outcome, message = Outcome.NOT_TRIED, _INTERRUPTED
                    if outcome in (Outcome.OK, Outcome.WARNING):
                        passed.add(check.name)
                    self.record(part, check.name, outcome, message)
        except KeyboardInterrupt:
            has_written = False  # That is a second Ctrl-C, so the user will not wait for a clean-up.
            raise
        finally:
            if has_written and plan.clean_up:
                self._clean_up(part, plan.clean_up, plan.leftovers)

    def _clean_up(self, part: str, clean_up: Callable[[], None], leftovers: str) -> None:
        def run() -> str:
            clean_up()
            return "Nothing is left."

        outcome, message = self._attempt(Check(_CLEAN_UP, run, writes=True))
        if outcome is not Outcome.OK:
            self.record(part, _CLEAN_UP, outcome, f"Remove {leftovers} yourself, if it is there. {message}")

    def _attempt(self, check: Check) -> tuple[Outcome, str]:
        deadline = time.monotonic() + self._seconds
        future = _in_background(check.run)
        while not wait([future], _POLL_SECONDS).done:
            if self.was_interrupted and not check.writes:
                return Outcome.NOT_TRIED, _INTERRUPTED
            if time.monotonic() > deadline:
                advice = "Check the address and the network, or allow more time with --timeout."
                return Outcome.FAILED, f"No answer within {self._seconds:g} s. {advice}"
        try:
            return Outcome.OK, future.result()
        except Exception as error:
            return _judge(error)
