"""Files of flames."""

from __future__ import annotations

import os
from collections.abc import Iterable, MutableSequence
from contextlib import suppress
from pathlib import Path
from typing import Any, overload

from . import _kiln
from ._flame import Flame, previews
from ._layer import require


class Pack(MutableSequence[Flame]):
    """A list of flames that remembers its file. `pack["name"]` finds a flame by its name.

    A flame is read when it is first asked for, so a fault in one does not hide the others.
    """

    __slots__ = ("_file", "_items")

    def __init__(self, flames: Iterable[Flame] = ()) -> None:
        self._file = _kiln.Pack()
        self._items: list[Flame | _kiln.PackFlame] = []
        self.extend(flames)

    @classmethod
    def _from_native(cls, native: _kiln.Pack) -> Pack:
        pack = cls()
        pack._file, pack._items = native, list(native.flames)
        return pack

    @property
    def path(self) -> Path | None:
        """The file that the pack was loaded from or last saved to."""
        return self._file.path

    @property
    def names(self) -> list[str]:
        """Each flame's name, which is empty if it has none."""
        return [item.name for item in self._items]

    def _index_of(self, key: int | str) -> int:
        index = _kiln.find_name(self.names, key) if isinstance(key, str) else key
        if index is None:
            raise KeyError(f"no flame is named {key!r}")
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no flame {index}: the pack has {len(self)}, counted from 0")
        return index

    @overload
    def __getitem__(self, key: int | str) -> Flame: ...
    @overload
    def __getitem__(self, key: slice) -> list[Flame]: ...
    def __getitem__(self, key: int | str | slice) -> Flame | list[Flame]:
        if isinstance(key, slice):
            return [self[index] for index in range(len(self))[key]]
        index = self._index_of(key)
        item = self._items[index]
        if isinstance(item, Flame):
            return item
        flame = self._items[index] = Flame._from_native(item.read())
        flame._text = item
        if self._file.size == 1:
            flame._file = self._file
        return flame

    @overload
    def __setitem__(self, key: int | str, value: Flame) -> None: ...
    @overload
    def __setitem__(self, key: slice, value: Iterable[Flame]) -> None: ...
    def __setitem__(self, key: int | str | slice, value: Any) -> None:
        if isinstance(key, slice):
            self._items[key] = [require(Flame, flame, "each of a pack's items") for flame in value]
        else:
            self._items[self._index_of(key)] = require(Flame, value, "a pack's item")

    def __delitem__(self, key: int | str | slice) -> None:
        del self._items[key if isinstance(key, slice) else self._index_of(key)]

    def __len__(self) -> int:
        return len(self._items)

    def insert(self, index: int, value: Flame) -> None:
        self._items.insert(index, require(Flame, value, "a pack's item"))

    def save(self, file: str | os.PathLike[str] | None = None, *, overwrite: bool = False) -> None:
        """Writes the pack, by default into its own file.

        Text that was not edited keeps its bytes, and the previous file stays under its name followed by `~`. Unless
        `overwrite` is set, any file but the pack's own is refused, and so is that one if it has changed since it was
        read. A picture or an archive is never replaced.
        """
        items = list(self._items)
        texts = [item._to_pack_flame() if isinstance(item, Flame) else item for item in items]
        self._file = self._file.saved(texts, "" if file is None else file, overwrite)
        for index, (item, text) in enumerate(zip(items, self._file.flames, strict=True)):
            if isinstance(item, Flame):
                item._text = text
                item._file = self._file if len(items) == 1 else item._file
            else:
                self._items[index] = text

    def __repr__(self) -> str:
        return f"<kiln.Pack of {len(self)} flames" + (f" from {str(self.path)!r}>" if self.path else ">")

    def _repr_html_(self) -> str:
        import base64
        import html

        shown: dict[int, Flame] = {}
        for index in range(min(len(self), 24)):
            with suppress(_kiln.Error):
                shown[index] = self[index]
        pictures = dict(zip(shown, previews(list(shown.values()), 160), strict=True))
        figures = []
        for index, name in enumerate(self.names[:24]):
            png = pictures.get(index)
            picture = (
                f'<img src="data:image/png;base64,{base64.b64encode(png).decode()}">' if png else "cannot be drawn"
            )
            caption = f"<figcaption>{index}: {html.escape(name)}</figcaption>"
            figures.append(f'<figure style="display:inline-block;width:160px;margin:4px">{picture}{caption}</figure>')
        return f"<div>{''.join(figures)}</div><p>{html.escape(repr(self))}</p>"


def load(file: str | os.PathLike[str]) -> Pack:
    """The flames of a flame file, of an archive of them, or of a picture that carries its flame."""
    return Pack._from_native(_kiln.Pack.open(file))


def parse(text: str | bytes) -> Pack:
    """The flames in the text or the bytes of such a file."""
    # The mark says that the text is UTF-8 now, whatever encoding it declares.
    return Pack._from_native(
        _kiln.Pack.parse(
            text.lstrip("\ufeff").encode("utf-8-sig") if isinstance(text, str) else bytes(memoryview(text))
        )
    )
