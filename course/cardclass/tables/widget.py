"""A table as ipywidgets.

Every control is made once and then only shown or hidden, since one that is made anew would lose
the keyboard's focus.
"""

import itertools
import secrets
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets

from cardclass.tables.drawing import draw
from cardclass.tables.game import Control, Field
from cardclass.tables.table import Table


class Form:
    """A button with its text fields. In the browser, live.js makes Enter press the button."""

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


class TableWidget:
    def __init__(self, table: Table) -> None:
        self.table = table
        #: Ties this table's styles to its own still picture.
        self.tag = f"cc-{secrets.token_hex(4)}"
        self.on_redraw: Callable[[], None] = lambda: None
        game = table.game
        self._picture, self._fault, self._aside, self._printed = (
            ipywidgets.HTML() for _ in range(4)
        )
        self._drawn, self._redraws = ipywidgets.HTML(layout={"display": "none"}), itertools.count()
        self._forms = [Form(control, self._move) for control in game.controls]
        self._again = self._tool("Try again", table.try_again)
        self._new = self._tool(game.restart, table.deal)
        self._replay = self._tool("Replay", table.replay)
        self._undo = self._tool("Undo", table.undo)
        self._unseat = self._tool("New players", table.clear_seats)
        self._deal = Form(
            Control("deal", "Play this deal", [Field("Cards, top first, as in 10d Ks Ah")]),
            self._deal_typed,
        )
        self._switches = {
            name: self._switch(label, table.setup.switches[name])
            for name, label in game.program.switches.items()
        }
        self._deal_shown = ""
        self.box = self._lay_out()
        self._redraw()

    def _lay_out(self) -> Any:
        game = self.table.game
        on_felt = [form.button for form in self._forms if form.control.on_felt]
        moves = [part for form in self._forms if not form.control.on_felt for part in form.parts]
        tools = [self._new, *[self._replay] * game.has_cards, self._undo, self._unseat]
        drawers = {"What your program printed": self._printed}
        if game.has_cards:
            drawers["Choose the deal"] = _box(
                ipywidgets.HBox, self._deal.parts, "cc-row", "cc-deal"
            )
        handles = [_handle(title, drawer) for title, drawer in drawers.items()]
        stage = [self._picture, _box(ipywidgets.HBox, on_felt, "cc-on-felt")]
        in_sight_together = [
            _box(ipywidgets.VBox, [_box(ipywidgets.VBox, stage, "cc-stage")], "cc-view"),
            self._fault,
            _box(ipywidgets.HBox, [*moves, self._again], "cc-row", "cc-moves"),
            _box(ipywidgets.HBox, [*tools, *self._switches.values()], "cc-row", "cc-tools"),
        ]
        rows = [
            _box(ipywidgets.VBox, in_sight_together, "cc-play"),
            self._aside,
            _box(ipywidgets.HBox, handles, "cc-row", "cc-handles"),
            *drawers.values(),
            ipywidgets.HTML(draw("live", tag=self.tag), layout={"display": "none"}),
            self._drawn,
        ]
        return _box(ipywidgets.VBox, rows, "cc-live")

    def _tool(self, label: str, action: Callable[[], None]) -> Any:
        button = ipywidgets.Button(description=label)
        button.on_click(lambda _: self._use_tool(button, action))
        return button

    def _switch(self, label: str, on: bool) -> Any:
        box = ipywidgets.Checkbox(bool(on), description=label, indent=False)
        box.observe(self._on_switch, "value")
        return box

    def _on_switch(self, change: object) -> None:
        self.table.switch([name for name, box in self._switches.items() if not box.value])
        self._redraw()

    def _use_tool(self, button: Any, action: Callable[[], None]) -> None:
        try:
            action()
            self._redraw()
            if button is not self._undo or button.disabled:
                self._focus_on_play()
        finally:
            self._say_drawn()

    def _deal_typed(self, form: Form) -> None:
        self.table.deal(*form.typed)
        self._redraw()

    def _move(self, form: Form) -> None:
        try:
            made = self.table.move(form.control.kind, *form.typed)
            if made:
                form.clear()
            self._redraw()
            if not form.shown:
                self._focus_on_play()
            elif made and form.fields:
                form.focus()
        finally:
            self._say_drawn()

    def _say_drawn(self) -> None:
        """Until this arrives, the browser takes no click on a move and holds typed keys back."""
        self._drawn.value = draw("drawn", number=next(self._redraws))

    def _focus_on_play(self) -> None:
        otherwise = self._again if self.table.screen.is_stuck else self._new
        next((form for form in self._forms if form.shown), otherwise).focus()

    def _redraw(self) -> None:
        table, screen = self.table, self.table.screen
        self._picture.value = screen.picture
        self._fault.value = draw("fault", screen=screen)
        self._aside.value = screen.aside
        self._printed.value = draw("conversation", lines=screen.conversation)
        for form in self._forms:
            form.show(form.control.kind in screen.offered)
            if form.shown and form.fields:
                form.fields[0].description = screen.question or form.control.fields[0].label
        self._again.layout.display = None if screen.is_stuck else "none"
        self._undo.disabled = not table.moves
        self._unseat.layout.display = None if screen.seating_moves else "none"
        # What is typed there stays until another deal is on the table.
        if self._deal_shown != (deal := table.deal_text):
            self._deal.fields[0].value = self._deal_shown = deal
        self.on_redraw()


def _handle(title: str, drawer: Any) -> Any:
    """A button that opens and shuts `drawer`. An Accordion cannot be reached with Tab."""
    handle = ipywidgets.Button()

    def set_open(is_open: bool) -> None:
        drawer.layout.display = None if is_open else "none"
        handle.description = f"{'▾' if is_open else '▸'} {title}"

    set_open(False)
    handle.on_click(lambda _: set_open(drawer.layout.display == "none"))
    return handle


def _box(kind: Any, children: Iterable[Any], *styles: str) -> Any:
    box = kind(list(children))
    for style in styles:
        box.add_class(style)
    return box
