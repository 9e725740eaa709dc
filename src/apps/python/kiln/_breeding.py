"""New flames: at random, from one parent and from two. One seed gives one flame on every machine."""

import os
from collections.abc import Iterable
from typing import Literal

from . import _kiln
from ._flame import Flame
from ._layer import require
from ._messages import Progress, showing, warn

Mutation = Literal[
    "any",
    "shape",
    "variations",
    "weights",
    "colours",
    "xforms",
    "final",
    "flam3",
    "all_vars",
    "one_xform",
    "add_symmetry",
    "post_xforms",
    "color_palette",
    "delete_xform",
    "all_coefs",
]


def _seed(seed: int | None) -> int:
    return _kiln.fresh_seed() if seed is None else seed


def _options(variations: Iterable[str], plugins: bool, symmetry: int, tries: int) -> _kiln.BreedingOptions:
    return _kiln.BreedingOptions(
        [variations] if isinstance(variations, str) else list(variations), plugins, symmetry, tries
    )


def _child(made: tuple[_kiln.Flame, bool]) -> Flame:
    native, acceptable = made
    if not acceptable:
        warn([f"every try at {native.name!r} was empty, collapsed or washed out; this is the best"])
    return Flame._from_native(native)


def _native(flame: Flame) -> _kiln.Flame:
    return require(Flame, flame, "a parent")._to_native()


def random(
    seed: int | None = None, *, variations: Iterable[str] = (), plugins: bool = False, symmetry: int = 0, tries: int = 0
) -> Flame:
    """A random flame, framed and exposed. Its name ends in its seed, which is a new one by default.

    It uses only the `variations` that are named, or else flam3's, and others too with `plugins`. `symmetry` is as in
    Flame.add_symmetry(), where 1 is none and 0 leaves it to chance. `tries` is the most candidates to look at.
    """
    return _child(_kiln.random_flame(_seed(seed), _options(variations, plugins, symmetry, tries)))


def random_many(
    count: int,
    seed: int | None = None,
    *,
    variations: Iterable[str] = (),
    plugins: bool = False,
    symmetry: int = 0,
    tries: int = 0,
    progress: Progress = True,
) -> list[Flame]:
    """The flames that random() gives for `seed` and the seeds after it, made on all cores."""
    from concurrent.futures import ThreadPoolExecutor

    first, options = _seed(seed), _options(variations, plugins, symmetry, tries)
    if not 0 <= count <= 1_000_000:
        raise ValueError(f"count must be from 0 to 1000000, got {count}")
    flames: list[Flame] = []
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        with showing(progress, f"{count} random flames") as report:
            for made in pool.map(lambda own: _kiln.random_flame(own, options), range(first, first + count)):
                flames.append(_child(made))
                if report:
                    report(len(flames) / count)
    finally:
        pool.shutdown(cancel_futures=True)
    return flames


def mutate(
    flame: Flame,
    seed: int | None = None,
    *,
    vary: Mutation = "any",
    amount: float = 0.3,
    variations: Iterable[str] = (),
    plugins: bool = False,
    symmetry: int = 0,
    tries: int = 0,
) -> Flame:
    """A new flame that differs from this one in `vary`, by an `amount` from 0 to 1. The rest is as in random()."""
    return _child(
        _kiln.mutate(_native(flame), _seed(seed), vary, amount, _options(variations, plugins, symmetry, tries))
    )


def cross(
    first: Flame,
    second: Flame,
    seed: int | None = None,
    *,
    method: Literal["any", "union", "interpolate", "alternate"] = "any",
    tries: int = 0,
) -> Flame:
    """A child of two flames: all xforms of both, a blend of them, or some of each. It has the first one's settings."""
    return _child(_kiln.cross(_native(first), _native(second), _seed(seed), method, _options((), False, 0, tries)))


def interpolate(first: Flame, second: Flame, position: float, *, stagger: float = 0.0) -> Flame:
    """The blend that is `first` at position 0 and `second` at 1.

    `stagger`, from 0 to 1, is how far the xforms move one after another instead of together.
    """
    return Flame._from_native(_kiln.interpolate(_native(first), _native(second), position, stagger))
