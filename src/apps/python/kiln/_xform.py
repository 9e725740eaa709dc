"""Xforms, and their variations by name."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import Any, Literal, Self

from . import _kiln
from ._kiln import Affine

Program = Literal["flam3", "apophysis", "fractorium", "jwildfire", "kiln"]

_identities = itertools.count()


def variations(program: Program = "flam3") -> list[str]:
    """The names of the variations that a flame of that program can hold, with their pre_ and post_ forms."""
    return _kiln.all_variation_names(program)


def _as_affine(value: Affine | Iterable[float]) -> Affine:
    numbers = tuple(value)
    if len(numbers) != 6:
        raise ValueError(f"an affine has the 6 numbers a, b, c, d, e and f, got {len(numbers)}")
    return Affine(*numbers)


class Variations(MutableMapping[str, float]):
    """The weights of an xform's variations, by name. Giving a new name a weight adds that variation."""

    __slots__ = ("_xform",)

    def __init__(self, xform: "Xform") -> None:
        self._xform = xform

    def __getitem__(self, name: str) -> float:
        weight = _kiln.variation_weight(self._xform, name, self._xform._program) if isinstance(name, str) else None
        if weight is None:
            raise KeyError(name)
        return weight

    def __setitem__(self, name: str, weight: float) -> None:
        _kiln.set_variation_weight(self._xform, name, weight, self._xform._program)

    def __delitem__(self, name: str) -> None:
        if not _kiln.remove_variation(self._xform, name, self._xform._program):
            raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_kiln.variation_names(self._xform, self._xform._program))

    def __len__(self) -> int:
        return len(_kiln.variation_names(self._xform, self._xform._program))

    def __repr__(self) -> str:
        return repr(dict(self))


class Parameters(MutableMapping[str, Any]):
    """The parameters of an xform's variations, such as "julian_power". Each is a number or, like a formula, text."""

    __slots__ = ("_xform",)

    def __init__(self, xform: "Xform") -> None:
        self._xform = xform

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401
        value = _kiln.parameter_value(self._xform, name, self._xform._program) if isinstance(name, str) else None
        if value is None:
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: float | str) -> None:
        _kiln.set_parameter_value(self._xform, name, value, self._xform._program)

    def __delitem__(self, name: str) -> None:
        raise TypeError("a parameter goes only with its variation")

    def __iter__(self) -> Iterator[str]:
        return iter(_kiln.parameter_names(self._xform, self._xform._program))

    def __len__(self) -> int:
        return len(_kiln.parameter_names(self._xform, self._xform._program))

    def __repr__(self) -> str:
        return repr(dict(self))


class Xform(_kiln.Xform):
    """One function of a flame: an affine map, a weighted sum of variations, and a second affine map."""

    __slots__ = ("_identity", "_own_affine", "_own_post", "_program", "_xaos_to")

    def __init__(
        self,
        variations: Mapping[str, float] | None = None,
        parameters: Mapping[str, float | str] | None = None,
        *,
        affine: Affine | Iterable[float] = (1, 0, 0, 0, 1, 0),
        post: Affine | Iterable[float] = (1, 0, 0, 0, 1, 0),
        weight: float = 1.0,
        colour: float = 0.0,
        colour_speed: float = 0.5,
        opacity: float = 1.0,
        name: str = "",
        program: Program = "flam3",
    ) -> None:
        """Without `variations` the xform is linear. `program` says whose names they have."""
        self._start(_kiln.Xform(), program)
        self.variations = {"linear": 1} if variations is None else variations
        self.parameters.update(parameters or {})
        self.affine, self.post, self.name = affine, post, name
        self.weight, self.colour, self.colour_speed, self.opacity = weight, colour, colour_speed, opacity

    def _start(self, native: _kiln.Xform, program: str) -> None:
        _kiln.Xform.__init__(self, native)
        self._program = program
        self._own_affine, self._own_post = native._affine, native._post
        self._identity = next(_identities)
        # The xaos goes by identity, so that it needs no change when a list of xforms does.
        self._xaos_to: dict[int, float] = {}

    @classmethod
    def _from_native(cls, native: _kiln.Xform, program: str) -> Self:
        xform = cls.__new__(cls)
        xform._start(native, program)
        return xform

    def _to_native(self, program: str) -> _kiln.Xform:
        native = _kiln.converted_xform(self, self._program, program)
        native._affine, native._post = self._own_affine, self._own_post
        return native

    @property
    def variations(self) -> Variations:
        """The variations' weights, by name. Those that a new mapping names too keep their parameters."""
        return Variations(self)

    @variations.setter
    def variations(self, weights: Mapping[str, float]) -> None:
        wanted = dict(weights)
        # A trial on an empty xform finds any bad entry before this one changes, and spells the names as files do.
        trial = self._from_native(_kiln.Xform(), self._program).variations
        trial.update(wanted)
        for name in reversed(list(self.variations)):
            if name not in trial:
                del self.variations[name]
        self.variations.update(wanted)

    @property
    def parameters(self) -> Parameters:
        """The variations' parameters, by name."""
        return Parameters(self)

    @property
    def affine(self) -> Affine:
        """The map before the variations. It can be set from the six numbers a, b, c, d, e and f."""
        return self._own_affine

    @affine.setter
    def affine(self, value: Affine | Iterable[float]) -> None:
        self._own_affine = _as_affine(value)

    @property
    def post(self) -> Affine:
        """The map after the variations."""
        return self._own_post

    @post.setter
    def post(self, value: Affine | Iterable[float]) -> None:
        self._own_post = _as_affine(value)

    def copy(self) -> Self:
        """A copy that shares nothing. The same xforms may follow it."""
        other = self._from_native(self._to_native(self._program), self._program)
        other._xaos_to = dict(self._xaos_to)
        return other

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"<kiln.Xform {self.variations} of weight {self.weight:g} and colour {self.colour:g}>"
