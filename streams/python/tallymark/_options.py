"""Keywords, from the library's declarations of its options. The library checks their values."""

import datetime as dt
import inspect
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ._columns import as_column, as_numbers, checked
from ._engine import OptionType


class Option(NamedTuple):
    name: str
    type: OptionType
    help: str
    default: Any
    unlimited: str = ""
    several: bool = False


def names_of(names: str | Iterable[str] | None, option: str) -> list[str]:
    found = [] if names is None else [names] if isinstance(names, str) else list(names)
    if not all(isinstance(name, str) for name in found):
        raise TypeError(f"{option} must be a name or a list of names, not {names!r}")
    return [checked(name) for name in found]


def duration_text(value: object, name: str) -> str:
    if isinstance(value, dt.timedelta):
        return f"{value // dt.timedelta(microseconds=1)}us"
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a timedelta or a text such as '1h', not {value!r}")
    return value


def _is_list(value: Any) -> bool:
    is_one = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_one


def _converted(value: Any, option: Option) -> Any:
    name = option.name
    if option.type is OptionType.FLAG:
        return bool(value)
    if option.type is OptionType.LIST:
        return names_of(value, name)
    if option.type is OptionType.TEXT:
        return checked(str(value))
    if option.type is OptionType.DURATION:
        return duration_text(value, name)
    if option.type is OptionType.NUMBERS:
        column = as_column(value, name)
        if column.ndim == 0:
            raise TypeError(f"{name} must be a state or a column of scores, not {value!r}")
        return as_numbers(column, name).astype(float).tobytes()
    if option.several and _is_list(value):
        single = option._replace(several=False)
        return ",".join(f"{_converted(each, single):.0f}" for each in value)
    if option.unlimited and isinstance(value, str) and value == option.unlimited:
        return value
    if option.type is OptionType.WHOLE and not hasattr(value, "__index__"):
        or_word = f" or {option.unlimited!r}" if option.unlimited else ""
        raise TypeError(f"{name} must be an integer{or_word}, not {value!r}")
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


class Keywords:
    """The keywords that one function takes."""

    def __init__(self, declarations: Iterable[tuple[Any, ...]]) -> None:
        self.options = {each[0]: Option(*each) for each in declarations}

    def read(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The values as the engine takes them. None leaves an option at its default."""
        for name in given.keys() - self.options.keys():
            known = ", ".join(self.options)
            raise TypeError(f"unexpected keyword argument {name!r}; the options are {known}")
        return {
            name: _converted(value, self.options[name])
            for name, value in given.items()
            if value is not None
        }

    def describe(self, function: Any) -> Any:
        """Shows them in the signature and the docstring of a function that takes **options."""
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        more = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
            if option.default != ()
            else inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name, option in self.options.items()
            if name not in signature.parameters
        ]
        function.__signature__ = signature.replace(parameters=own + more)
        lines = [
            textwrap.fill(
                f"{name}: {option.help}", 92, initial_indent=" " * 4, subsequent_indent=" " * 8
            )
            for name, option in self.options.items()
        ]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *lines])
        return function
