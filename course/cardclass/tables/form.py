"""A button with its text fields. In the browser, live.js makes Enter press the button."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from cardclass.tables.game import Control


class Form:
    def __init__(self, control: Control, submit: Callable[["Form"], None]) -> None:
        self.control = control
        # Text that is sent key by key is held back while the kernel is busy, and Enter or a click
        # could overtake it. So a field sends its text once, when it is left or Enter is pressed.
        self.fields = [
            ipywidgets.Text(description=field.label, continuous_update=False)
            for field in control.fields
        ]
        # A default is not the field's text, or typing 25 after it would make 1025.
        for field, declared in zip(self.fields, control.fields, strict=True):
            if declared.default:
                field.placeholder = declared.default
        self.button = ipywidgets.Button(description=control.label)
        self.button.on_click(lambda _: submit(self))

    @property
    def parts(self) -> list[Any]:
        return [*self.fields, self.button]

    @property
    def typed(self) -> list[str]:
        return [
            field.value or (field.placeholder if declared.default else "")
            for field, declared in zip(self.fields, self.control.fields, strict=True)
        ]

    @property
    def shown(self) -> bool:
        return bool(self.button.layout.display != "none")

    def show(self, shown: bool) -> None:
        for part in self.parts:
            part.layout.display = None if shown else "none"

    def clear(self) -> None:
        for field, declared in zip(self.fields, self.control.fields, strict=True):
            if declared.default and field.value:
                field.placeholder = field.value
            field.value = ""

    def focus(self) -> None:
        self.parts[0].focus()
