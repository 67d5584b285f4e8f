"""Spoil valid input at random, and report whatever ends in anything but an InputError or a playable game.

    python -m tools.fuzz                          # every target, two minutes of CPU each
    python -m tools.fuzz pack gm --seconds 30
    python -m tools.fuzz api --requests 50        # schemathesis, so many to each route in each system
    python -m tools.fuzz --again gm:wanzer:1234   # one try, with its traceback

It needs a POSIX timer to stop a try that hangs. The tests run a few tries of each target everywhere.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path

from otryad.store.database import Store
from tests.fuzz.api import fuzz_api
from tests.fuzz.targets import SYSTEMS, TARGETS, Try

MOST_SECONDS = 10


class Hang(BaseException):
    """Not an Exception, so that no handler in the product takes it for its own."""


def hang(*_arguments: object) -> None:
    raise Hang


def cpu_seconds() -> float:
    """With that of the processes that read workbooks."""
    return sum(os.times()[:4])


def fuzz(store: Store, target: str, seconds: float, systems: list[str]) -> int:
    outcomes: Counter[str] = Counter()
    end, seed = cpu_seconds() + seconds, random.randrange(10**6)
    while cpu_seconds() < end:
        seed += 1
        one = Try(random.Random(seed), store, systems[seed % len(systems)])
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            outcomes["accepted" if one.run(target) else "refused"] += 1
        except (Exception, Hang) as error:
            frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
            own = [f"{Path(each.filename).name}:{each.lineno}" for each in frames if "otryad" in each.filename]
            fault = f"{type(error).__name__} at {' '.join(own[-1:])}"
            if fault not in outcomes:
                print(f"{target}:{one.system.id}:{seed} {error!r:.200} {' '.join(own[-5:])}")
                print(f"    {one.steps[-1:]!r:.250}", flush=True)
            outcomes[fault] += 1
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"== {target}, {seconds:g} s: {dict(outcomes)}", flush=True)
    return len(outcomes.keys() - {"accepted", "refused"})


def fuzz_routes(store: Store, system: str, requests: int) -> int:
    began = cpu_seconds()
    faults = fuzz_api(store, system, requests)
    print(*faults, f"== api, {system}, {cpu_seconds() - began:.0f} s: {len(faults)} faults", sep="\n", flush=True)
    return len(faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", default=[*TARGETS, "api"], help=" ".join([*TARGETS, "api"]))
    parser.add_argument("--requests", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--system", action="append", choices=SYSTEMS)
    parser.add_argument("--again", metavar="TARGET:SYSTEM:SEED")
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, hang)
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        if options.again:
            target, system, seed = options.again.split(":")
            one = Try(random.Random(int(seed)), store, system)
            try:
                one.run(target)
            finally:
                print(*(f"{step!r:.3000}" for step in one.steps), sep="\n")
        else:
            systems = options.system or list(SYSTEMS)
            faults = sum(fuzz(store, target, options.seconds, systems) for target in options.targets if target != "api")
            if "api" in options.targets:
                faults += sum(fuzz_routes(store, system, options.requests) for system in systems)
            sys.exit(bool(faults))


if __name__ == "__main__":
    main()
