"""The base of all typed settings."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

# Safe as a folder name, a wildcard and a target.
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.+-]*$", max_length=80)]
ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


def unknown_name(kind: str, name: object, known: Iterable[str]) -> str:
    """A message that names the nearest right spelling."""
    names = sorted(known)
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names)}"
    return f"unknown {kind} '{name}'; {hint}"


class Options(BaseModel):
    """Immutable settings. The docstring under each field is its entry in the manual."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict) and cls.model_config["extra"] == "forbid":
            for key in values:
                if key not in cls.model_fields:
                    raise ValueError(unknown_name("setting", key, cls.model_fields))
        return values
