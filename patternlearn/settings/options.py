"""The base of every group of settings."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from patternlearn.errors import InputError


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    def changed(self, **changes: object) -> Self:
        """A checked copy. Values may be text, as a command line gives them."""
        values = self.model_dump()
        for name, value in changes.items():
            if name not in values:
                raise InputError(f"There is no setting {name!r}. The settings are: {', '.join(values)}.")
            is_list = isinstance(values[name], tuple) and isinstance(value, str)
            values[name] = str(value).replace(",", " ").split() if is_list else value
        try:
            return self.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            problem = fault["msg"].removeprefix("Value error, ")
            raise InputError(f"Setting {fault['loc'][0]}: {problem}." if fault["loc"] else f"{problem}.") from None
