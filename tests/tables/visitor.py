"""Plays a table in a real browser."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.tables.support import source_of

HOUSES = {"s": "Spades", "c": "Clubs", "d": "Diamonds", "h": "Hearts"}

_ALL_IN_SIGHT = """table => {
    const frame = table.closest(".jp-WindowedPanel-outer").getBoundingClientRect()
    const view = table.querySelector(".cc-view")
    const parts = table.querySelectorAll(".cc-play :is(.cc-seat, .cc-felt, button, input)")
    const boxes = [...parts].map(part => part.getBoundingClientRect()).filter(box => box.width)
    const felt = table.querySelector(".cc-felt").getBoundingClientRect()
    return Math.abs(felt.width - view.clientWidth) < 2
        && view.scrollWidth <= view.clientWidth && view.scrollHeight <= view.clientHeight + 1
        && boxes.every(box => box.top >= frame.top && box.bottom <= frame.bottom
            && box.left >= frame.left && box.right <= frame.right)
}"""

_WITHHOLD_DRAWN = """table => {
    const withheld = new AbortController()
    const withhold = event => { event.stopPropagation(); table.isDrawn = true }
    table.isDrawn = false
    document.addEventListener("cc-drawn", withhold, { capture: true, signal: withheld.signal })
    return withheld
}"""


class Visitor:
    """Someone at the table in the notebook's second cell."""

    def __init__(self, notebook, program, *edits, **options):
        self.notebook, self.keyboard = notebook, notebook.page.keyboard
        self.write(program, *edits)
        notebook.write("table", f"import cardclass\ncardclass.table({program!r}, **{options})")
        notebook.run("table")
        self.table = notebook.output("table").locator(".cc-live")
        expect(self.table.locator(".cc-felt")).to_be_visible()

    def write(self, program, *edits):
        self.notebook.write("code", source_of(program, *edits))
        self.notebook.run("code")

    def button(self, label):
        return self.table.get_by_role("button", name=label, exact=True)

    def click(self, *labels):
        for label in labels:
            self.button(label).click()

    def place(self, suits):
        for suit in suits:
            self.button(HOUSES[suit]).press("Enter")

    def type(self, label, text):
        """Type into the field that the table has put the focus on."""
        expect(self.table.get_by_label(label)).to_be_focused()
        self.keyboard.type(text + "\n")

    def start_typing(self, label, text):
        self.table.get_by_label(label).select_text()
        self.table.get_by_label(label).focus()
        self.type(label, text)

    def press(self, label):
        """Press Enter on the button that has the focus."""
        expect(self.button(label)).to_be_focused()
        self.keyboard.press("Enter")

    @contextmanager
    def ahead_of_the_kernel(self):
        """The table learns that a move is drawn only when the block ends."""
        withheld = self.table.evaluate_handle(_WITHHOLD_DRAWN)
        try:
            yield
            self.notebook.page.wait_for_function(
                "table => table.isDrawn", arg=self.table.element_handle()
            )
        finally:
            withheld.evaluate("withheld => withheld.abort()")
        self.table.dispatch_event("cc-drawn")

    def sees(self, text, part=".cc-felt"):
        expect(self.table.locator(part)).to_contain_text(text, use_inner_text=True)

    def sees_all_of_it(self):
        """The cards and the buttons are in the window together, with nothing cut off."""
        self.notebook.page.wait_for_function(_ALL_IN_SIGHT, arg=self.table.element_handle())
