"""Dictionaries that callers are given, and that must stay as they are for the next caller."""

from typing import Any, NoReturn, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Sealed(dict[Key, Value]):
    """Unlike a `MappingProxyType`, it can be pickled and written as JSON. Its copies are ordinary."""

    __slots__ = ()

    def _error(self) -> Exception:
        return TypeError("This belongs to the wiki, and cannot be changed. Change a copy.")

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise self._error()

    __setitem__ = __delitem__ = __ior__ = update = pop = popitem = clear = setdefault = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
