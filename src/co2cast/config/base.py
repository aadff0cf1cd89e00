"""What all sections of the config share."""

from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)

Text = Annotated[str, StringConstraints(min_length=1)]


def _one_or_more(value: Any) -> Any:
    return [value] if isinstance(value, str | dict | int | float) else value


OneOrMore = BeforeValidator(_one_or_more)


def written_as(wanted: str) -> WrapValidator:
    """Say what a value must look like, where its constraints would not: a pattern, for one."""

    def check(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError(f"write {wanted}") from None

    return WrapValidator(check)


class Section(BaseModel):
    """A block of the config. A field's docstring is its entry in the reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,  # a job pays only for the blocks that it validates
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
    )

    @field_validator("*", mode="wrap")
    @classmethod
    def _true_is_no_number(
        cls, value: Any, validate: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> Any:
        kind = cls.model_fields[str(info.field_name)].annotation
        kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]
        if isinstance(value, bool) and bool not in kinds:
            raise ValueError("this key is not a switch. Give it a value, or leave it out")
        if _became_number(value, read := validate(value)):
            raise ValueError("true and false are not numbers. Write a number in their place")
        return read


def _became_number(given: Any, read: Any) -> bool:
    """Say whether a `true` or `false` in a list or a mapping was read as 1 or 0."""
    if isinstance(given, dict) and isinstance(read, dict):
        given, read = list(given.items()), list(read.items())
    if isinstance(given, list | tuple) and isinstance(read, list | tuple):
        return any(map(_became_number, given, read))
    return isinstance(given, bool) and not isinstance(read, bool)
