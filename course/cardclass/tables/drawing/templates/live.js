// What a kernel is too far away to do: keys, double clicks, and fitting the window.
// This runs in the browser, once for each view of a table. `table` is the view's outer box.

const DOUBLE_CLICK_MS = 600
// The felt shrinks until it has this width and fits the window, but stays readable.
const FELT_WIDTH = 520
const LEAST_ZOOM = 0.7
const LEAST_HEIGHT = 180

const part = (name) => table.querySelector(`.cc-${name}`)
const isMove = (node) => node.matches(":is(.cc-moves, .cc-on-felt) button")
const isField = (node) => node.matches("input[type=text]")
const isWaiting = () => table.classList.contains("cc-waiting")
let movedAt = -Infinity
let typedAhead = []

function swallow(event) {
  event.preventDefault()
  event.stopPropagation()
}

function isSecondClick(event) {
  return event.detail > 1 && event.timeStamp - movedAt < DOUBLE_CLICK_MS
}

function onClick(event) {
  if (isSecondClick(event)) return swallow(event)
  if (!isMove(event.target)) return
  movedAt = event.timeStamp
  table.classList.add("cc-waiting")
  document.body.addEventListener("keydown", onStrayKey)
}

// A control that is hidden loses the focus, until the kernel has moved it on.
function onStrayKey(event) {
  if (event.target === document.body && table.offsetWidth) onKey(event)
}

function onKey(event) {
  const isEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph")
  if (isShortcut && event.key.length === 1) return
  // To JupyterLab any other key is a command: an arrow leaves the table, and "d d" deletes a cell.
  event.stopPropagation()
  if (isShortcut || !(isEnter || event.key.length === 1 || event.key === "Backspace")) return
  const pressesButton = event.target.matches("button") && (isEnter || event.key === " ")
  if (isEnter && event.repeat) {
    event.preventDefault()
  } else if (isWaiting() && !(pressesButton && !typedAhead.length)) {
    event.preventDefault()
    typedAhead.push(event.key)
  } else if (isEnter && isField(event.target)) {
    event.preventDefault()
    enter(event.target)
  }
}

// An accented letter or a paste can come without a key, and must not overtake the keys held back.
function onText(event) {
  const isText = ["insertText", "insertFromPaste"].includes(event.inputType)
  if (!isWaiting() || !isText || !event.data) return
  event.preventDefault()
  typedAhead.push(...event.data)
}

// What a dead key or an input method composes cannot be stopped, only taken out again.
function onComposed({ target: field, data }) {
  if (!isWaiting() || !isField(field)) return
  const end = field.selectionEnd
  field.setRangeText("", Math.max(end - data.length, 0), end)
  typedAhead.push(...data)
}

// Enter goes on to the form's next field, and from its last field presses its button.
function enter(field) {
  field.dispatchEvent(new Event("change", { bubbles: true }))
  const next = field.closest(".widget-text").nextElementSibling
  if (next.matches("button")) return next.click()
  next.querySelector("input").focus()
  next.querySelector("input").select()
}

function onDrawn() {
  fit()
  const focused = document.activeElement
  if (table.contains(focused)) part("play").scrollIntoView({ block: "nearest" })
  if (!isWaiting()) return
  table.classList.remove("cc-waiting")
  document.body.removeEventListener("keydown", onStrayKey)
  const isInField = table.contains(focused) && isField(focused)
  // Text that is still there was turned down, so what was typed after it no longer applies.
  if (!isInField || focused.value) typedAhead = []
  if (isInField) focused.select()
  while (typedAhead.length && !isWaiting()) {
    const key = typedAhead.shift()
    if (key === "Enter") enter(document.activeElement)
    else document.execCommand(key === "Backspace" ? "delete" : "insertText", false, key)
  }
}

function fit() {
  const [view, stage] = [part("view"), part("stage")]
  if (!view?.offsetWidth) return
  const frame = table.closest(".jp-WindowedPanel-outer")?.clientHeight ?? window.innerHeight
  const controls = part("play").offsetHeight - view.offsetHeight
  const room = Math.max(frame - controls - 12, LEAST_HEIGHT)
  let zoom = Math.max(Math.min(1, view.offsetWidth / FELT_WIDTH), LEAST_ZOOM)
  view.style.maxHeight = ""
  for (stage.style.zoom = zoom; view.offsetHeight > room && zoom > LEAST_ZOOM; ) {
    stage.style.zoom = zoom = Math.max(zoom - 0.05, LEAST_ZOOM)
  }
  // What still does not fit scrolls, with the seat whose turn it is in sight.
  view.style.maxHeight = `${room}px`
  view.tabIndex = view.scrollHeight > view.clientHeight + 1 ? 0 : -1
  const turn = part("turn")?.getBoundingClientRect()
  if (turn) view.scrollTop += turn.bottom + 16 - view.getBoundingClientRect().bottom
}

// A click on the felt leaves the focus in the table too.
table.tabIndex = -1
table.addEventListener("mousedown", (event) => isSecondClick(event) && swallow(event), true)
table.addEventListener("click", onClick, true)
table.addEventListener("keydown", onKey, true)
table.addEventListener("beforeinput", onText, true)
table.addEventListener("compositionend", onComposed, true)
table.addEventListener("cc-drawn", onDrawn)
const sizes = new ResizeObserver(() => requestAnimationFrame(fit))
for (const box of [table, table.closest(".jp-WindowedPanel-outer")]) if (box) sizes.observe(box)
