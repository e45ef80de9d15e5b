"""Trying mutants inside one pytest session, on only the tests that call the changed function.

Starting pytest costs more than most mutants do. So the tests run once, to see what each calls. For
each mutant, a forked process then swaps the function's code, and runs its tests, quickest first.
"""

import gc
import resource
import signal
import sys
import time
from collections import defaultdict
from types import CodeType, FunctionType

import pytest
from _pytest.runner import runtestprotocol

SECONDS = 15  # of CPU time for one mutant, where all the tests together take about 5


def _codes(code):
    """The code of a module's functions and methods, by qualified name."""
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and inner.co_name.isidentifier():
            is_function = inner.co_flags & 2  # CO_NEWLOCALS, which the body of a class lacks
            yield from [(inner.co_qualname, inner)] if is_function else _codes(inner)


def _passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False))


class InPlace:
    """A pytest plugin. `judge(mutant, test)` is given a test to run in a process of its own.

    `patience(seconds)` is the CPU time for a test that takes so long with no mutation.
    """

    def __init__(self, mutants, judge, patience=lambda seconds: SECONDS):
        self.mutants, self.judge, self.patience, self.seconds = mutants, judge, patience, {}

    def _passes_in_time(self, item):
        signal.setitimer(signal.ITIMER_PROF, self.patience(self.seconds[item]))  # which kills
        return _passes(item)

    def _callers(self, items):
        callers, seconds = defaultdict(list), self.seconds
        for item in items:
            called, start = set(), time.process_time()
            sys.settrace(lambda frame, *_, called=called: called.add(frame.f_code))
            passed = _passes(item)
            sys.settrace(None)
            if not passed:
                pytest.exit(f"{item.nodeid} fails with no mutation", 1)
            seconds[item] = time.process_time() - start
            for code in called:
                callers[code.co_filename, code.co_qualname].append(item)
        return {key: sorted(found, key=seconds.get) for key, found in callers.items()}

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("the tests cannot be collected", 1)
        callers = self._callers(session.items)
        live = {
            (function.__code__.co_filename, function.__code__.co_qualname): function
            for function in gc.get_objects()
            if isinstance(function, FunctionType)
        }
        gc.freeze()  # or each child would copy the whole heap at its first collection
        for mutant, name in self.mutants:
            path, _, _, source = mutant
            key = str(path), name
            function = live[key]

            def survives(key=key, source=source, function=function):
                resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
                function.__code__ = dict(_codes(compile(source, key[0], "exec")))[key[1]]
                return all(map(self._passes_in_time, callers.get(key, ())))

            self.judge(mutant, survives)
        return True
