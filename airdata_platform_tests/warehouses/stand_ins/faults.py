"""What a stand-in has been sent, and the faults that a test has asked of it."""

import re


class Faults:
    def __init__(self):
        self.seen, self._planned = [], []

    def plan(self, pattern, fault, times=1):
        self._planned += [(re.compile(pattern, re.IGNORECASE), fault)] * times

    def clear(self):
        self._planned.clear()

    def meet(self, text):
        """The fault that is due for this statement or request, if any. One that is a function is called."""
        self.seen.append(text)
        for planned in self._planned:
            if planned[0].search(text):
                self._planned.remove(planned)
                return planned[1]() if callable(planned[1]) else planned[1]
        return None
