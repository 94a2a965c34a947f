"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

Flag = Annotated[bool, Parameter(negative="", show_default=False)]
Banks = Annotated[list[Path] | None, Parameter(negative="")]
Many = Annotated[list[str] | None, Parameter(negative="", consume_multiple=True)]
