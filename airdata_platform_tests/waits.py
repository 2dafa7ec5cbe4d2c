"""Wait for an event, however slow the machine is."""

import time

DEADLINE_SECONDS = 600
"""It only ends a test that would hang. No test relies on anything being quicker."""


def wait_for(condition, what, pause=0.5):
    """Call `condition` until it returns something true, and return that."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(pause)
    return found
