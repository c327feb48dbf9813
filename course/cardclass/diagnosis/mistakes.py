"""The names under which the class report counts these mistakes, and the advice that is fixed."""

from cardclass.results import Mistake

FORGOT_SELF = "Forgot self"
INIT_MISSPELT = "Misspelt __init__"
NAME_MISSPELT = "Misspelt a name"
NEVER_CALLED = "Named a method without calling it"
SHARED_LIST = "One list shared by all objects"
TEXT_FOR_NUMBER = "Mixed text with a number"

PRINT_FOR_RETURN = Mistake(
    "Printed instead of returning",
    "Your code prints the answer instead of returning it. print only shows a value; "
    "return hands it to the code that called.",
)
RETURN_FOR_PRINT = Mistake(
    "Returned instead of printing",
    "Your code returns the text instead of printing it. This one has to print.",
)
NO_RETURN = Mistake(
    "Forgot to return",
    "None is what a function gives when it ends without a return. "
    "Does every way through yours end in one?",
)
TEXT_WITH_NUMBER = Mistake(
    TEXT_FOR_NUMBER,
    'This mixes text with a number: "7" is text and 7 is a number. What input() gives is always '
    "text. int() turns text into a number, and an f-string puts a number into text.",
)
METHOD_NOT_CALLED = Mistake(
    NEVER_CALLED,
    "A method is named here but never called. Without brackets () after its name you get the "
    "method itself, not its answer.",
)
PLACEHOLDER_LEFT = Mistake(
    "Left the placeholder in",
    "Delete the line `raise NotImplementedError()`. It only marked the place for your code.",
)
ENDLESS_LOOP = Mistake(
    "A loop without end",
    "This looks like a loop without end. What has to change for the loop to stop, and does "
    "anything inside it change that?",
)
KEPT_ASKING = Mistake(
    "Kept asking for input",
    "Look at the loop around this input(): which answer lets the program leave it?",
)
ENDLESS_RECURSION = Mistake(
    "A function that calls itself without end",
    "This code calls itself without end. Did you mean another name, or an attribute?",
)
PAST_THE_END = Mistake(
    "Index past the end",
    "The list has no item at that position. Positions run from 0 to one less than its length, "
    "and an empty list has none.",
)
UNCHECKED_NUMBER = Mistake(
    "Used int() on text that is no number",
    "int() fails on text that is not a whole number. Find out what the text is before you "
    "convert it.",
)


TUPLE_FOR_LIST = Mistake(
    "A tuple for a list",
    "The items are right, but one is a list and the other a tuple. A list has square brackets.",
)
