"""The kinds of slip in any program: a name for the class report, and words for the student.

The words say what is wrong with a line, and never what it should be. `{0}` and `{1}` are filled in.
"""

from dataclasses import dataclass

from cardclass.results import Mistake


@dataclass(frozen=True)
class Cause(Mistake):
    """A kind of slip. `about` fills the names from the student's line into its advice."""

    #: Whether the line is sound Python that does the wrong thing. The lesson may know more then.
    is_rule: bool = False
    #: Whether an edit of this kind often hides a fault that is elsewhere.
    is_blunt: bool = False
    #: What was filled in.
    words: tuple[object, ...] = ()

    def about(self, *words: object) -> "Cause":
        return Cause(self.name, self.advice.format(*words), self.is_rule, self.is_blunt, words)


# Syntax
SYNTAX = Cause("A syntax error", "Python cannot read it: {0}.")
INDENTATION = Cause("Wrong indentation", "Look at how far it is indented: {0}.")
PLACEHOLDER_LEFT = Cause(
    "Left the placeholder in", "That line only marked the place for your code."
)

# Names
MISSPELT = Cause("Misspelt a name", "You wrote `{0}`: did you mean `{1}`? Every letter counts.")
INIT_MISSPELT = Cause(
    "Misspelt __init__",
    "You wrote `{0}`: did you mean `__init__`? Python calls no other name to set an object up.",
)
WRONG_NAME = Cause("Used the wrong name", "`{0}` is not the one that is needed here.", is_rule=True)
CLASS_FOR_OBJECT = Cause(
    "Used the class for an object", "`{0}` is the class, and this line needs an object of it."
)
OBJECT_FOR_CLASS = Cause(
    "Stored on the class, not the object", "What is kept on `{0}` is shared by all of its objects."
)
LOST_VARIABLE = Cause(
    "Forgot self",
    "It sets a variable, `{0}`, that is gone when the method ends. The object needs to keep it.",
)
LOST_PARAMETER = Cause(
    "Gave a parameter a new value",
    "That changes only the function's own variable. What the caller passed stays as it was.",
)
HIDDEN_METHOD = Cause(
    "An attribute hides a method", "The attribute `{0}` has a method's name, and takes its place."
)
NOT_AN_EXCEPTION = Cause(
    "Not an exception class", "Only a class that inherits from an exception can be raised."
)
NO_OWNER = Cause(
    "Forgot self", "`{0}` belongs to an object, so `self` or another object has to stand before it."
)
NO_SELF_PARAMETER = Cause(
    "Forgot self",
    "{0} has no `self` parameter. Python passes the object itself to every method, first.",
)
NEEDLESS_OWNER = Cause("An owner too many", "`{0}` does not belong to what stands before its dot.")
OWN_PROPERTY = Cause(
    "A property calls itself",
    "Using `{0}` here calls this property again, without end. Its value needs another name.",
)
NOT_SET = Cause("Used a variable before setting it", "`{0}` has no value yet when it is used.")
NO_IMPORT = Cause("Forgot an import", "`{0}` is used here, but it was never imported.")
NO_MODULE = Cause(
    "Forgot a module's name", "`{0}` is in a module. Only that module's own name was imported."
)
KEY_FOR_ITEM = Cause("Used a key for its item", "`{0}` does not look up the item that is needed.")
BACKWARDS = Cause("An assignment is backwards", "`=` copies from right to left.")
SHARED = Cause(
    "One list shared by all objects",
    "`{0}` is made just once, so all objects share it. Each needs its own, made in `__init__`.",
)

# Calls and results
NEVER_CALLED = Cause(
    "Named a method without calling it",
    "{0} is named but never called. Without brackets after its name, it does not run.",
)
CALLED_TOO_SOON = Cause("Called a value", "`{0}` should not be called here.")
BRACKETS = Cause(
    "The wrong kind of brackets", "Round brackets call something, and square ones pick an item."
)
DOT_OR_KEY = Cause(
    "Mixed up an attribute and a key", "An attribute follows a dot, and a key stands in `[ ]`."
)
PROPERTY = Cause("A property, or a method?", "Is `{0}` read as a value, or called? See the lesson.")
ARGUMENT_ORDER = Cause(
    "Arguments in the wrong order", "Look at the order of `{0}`'s arguments.", is_rule=True
)
ARGUMENT_MISSING = Cause(
    "An argument is missing", "`{0}` needs to be told something more.", is_rule=True
)
ARGUMENT_EXTRA = Cause(
    "An argument too many", "`{0}` is given something that it should not get.", is_rule=True
)
PARTS_FOR_OBJECT = Cause("Passed the parts for an object", "`{0}` needs an object, not its parts.")
ITEMS_FOR_LIST = Cause("Passed the items for a list", "`{0}` needs one list, not its items.")
PARAMETERS = Cause(
    "The wrong parameters", "`{0}` is not called with the parameters that it lists.", is_rule=True
)
METHOD_OR_FUNCTION = Cause(
    "Mixed up a method and a function",
    "`{0}` is called the wrong way. A method follows its object and a dot; a function is given "
    "the object in its brackets.",
)
PRINT_FOR_RETURN = Cause(
    "Printed instead of returning",
    "It prints the answer instead of returning it. print only shows a value; return hands it to "
    "the code that called.",
)
RETURN_FOR_PRINT = Cause("Returned instead of printing", "It returns text that has to be printed.")
NO_RETURN = Cause("Forgot to return", "The function goes on, or ends, without giving its result.")
RESULT_DROPPED = Cause("Threw a result away", "`{0}` gives a value, which is not stored.")
NO_RESULT = Cause("Used a result that is None", "`{0}` does its work and gives nothing back.")

# Values
TEXT_FOR_NUMBER = Cause(
    "Mixed text with a number",
    'It mixes text with a number: "7" is text and 7 is a number. What input() gives is text.',
)
OBJECT_FOR_TEXT = Cause("Used an object as text", "Text is needed here, and `{0}` is not text.")
WHOLE_FOR_PART = Cause(
    "Used the whole for a part", "Something about `{0}` is needed, not all of it."
)
PART_FOR_WHOLE = Cause(
    "Used a part for the whole", "`{0}` itself is needed, not something from it.", is_rule=True
)
NEEDLESS_STEP = Cause(
    "Changed a value needlessly", "`{0}` changes a value that was right as it was.", is_rule=True
)
UNTIDY = Cause(
    "An answer is not tidied", "Spaces or capitals in `{0}` make a difference here.", is_rule=True
)
NOT_COPIED = Cause(
    "Changed a list that is still needed", "`{0}` is the very list, and not a copy.", is_rule=True
)
NOT_REMOVED = Cause(
    "Did not remove an item",
    "It looks at an item, which stays in its list.",
    is_rule=True,
    is_blunt=True,
)
NO_SUCH_KEY = Cause(
    "A key is not there", "The key `{0}` may be absent.", is_rule=True, is_blunt=True
)
VALUE_FOR_TYPE = Cause("Compared a value with a type", "`{0}` is a value, and never is a type.")
ITEM_FOR_ALL = Cause(
    "Compared an item with a whole list",
    "`{0}` holds several values, so no single one equals it.",
)
KEYS_ONLY = Cause("Looped over a dict's keys", "A loop over `{0}` gives only its keys.")
POSITIONS_ONLY = Cause("Looped over positions", "This loop gives numbers, and not the items.")
NOT_A_RANGE = Cause("Looped over a number", "`{0}` is one number, and a loop needs many values.")
PLACE_IN_LIST = Cause("Added at the wrong place", "`append` always adds at the end.", is_rule=True)
SIGN = Cause("A sign is wrong", "`{0}` can be below 0 here.", is_rule=True)
NOT_UNPACKED = Cause("Used a list as one item", "`{0}` is a whole list, and its items are needed.")
PLAIN_FOR_OBJECT = Cause(
    "Used a plain value for an object",
    "`{0}` is a plain value, and lacks what is asked of it.",
)
NOT_A_LIST = Cause("Used one item as a list", "`{0}` is one item, where a list is needed.")
TUPLE = Cause("A comma makes a tuple", "A comma between values makes a tuple, and joins nothing.")
NO_COMMA = Cause("A comma is missing", "Two texts with no comma between them become one.")
NO_F = Cause("Forgot the f of an f-string", "Braces are filled in only after an `f`.")
NO_BRACES = Cause(
    "Forgot the braces in an f-string", "`{0}` is shown as text. Only braces are filled in."
)
QUOTES = Cause(
    "Mixed up a name and a text", "Quotes make `{0}` text, and without them it is a name."
)
WORDING = Cause(
    "Wording differs from the sample",
    "Compare its text with the lesson's. Spelling, capitals and punctuation count.",
    is_rule=True,
)
VALUE = Cause("A wrong value", "`{0}` is not the value that the rule asks for.", is_rule=True)
OFF_BY_ONE = Cause(
    "Off by one", "A number or a position in it is 1 too high or too low.", is_rule=True
)
ITEMS = Cause(
    "A list of values is wrong", "Compare its items with the lesson's, one by one.", is_rule=True
)

# Operators and conditions
BOUNDARY = Cause(
    "A comparison's edge is wrong", "What happens when both sides are equal?", is_rule=True
)
COMPARISON = Cause(
    "The wrong comparison", "Its comparison does not say what the rule says.", is_rule=True
)
REVERSED = Cause("A condition is reversed", "It is true just when it should be false.")
CONDITION = Cause(
    "A condition is wrong",
    "It tests more, or less, than the rule does.",
    is_rule=True,
    is_blunt=True,
)
AND_OR = Cause("Mixed up `and` and `or`", "Must all of its parts hold, or is one enough?")
GROUPING = Cause("`and` goes before `or`", "Look at which of its parts belong together.")
NOT_GROUPED = Cause("`not` goes before `and` and `or`", GROUPING.advice)
BARE_OR = Cause(
    "A bare value after `or`",
    "`{0}` is not compared with anything, and on its own it is always true. Each side of `or` "
    "needs a whole comparison.",
)
OPERATOR = Cause("The wrong operator", "Its arithmetic is not the rule's.", is_rule=True)
OPERAND_ORDER = Cause("Parts in the wrong order", "Look at the order of its parts.", is_rule=True)
COMPARES_ONLY = Cause("== for =", "`==` only compares. It gives nothing a value.")
OVERWRITES = Cause(
    "Replaced instead of adding", "It replaces the value so far, which is then lost."
)
ADDS = Cause(
    "Added instead of replacing", "It adds to a value that should be replaced.", is_rule=True
)

# The flow
ENDLESS_LOOP = Cause(
    "A loop without end",
    "This looks like a loop without end. What has to change for the loop to stop, and does "
    "anything inside it change that?",
)
KEPT_ASKING = Cause(
    "Kept asking for input",
    "Look at the loop around this input(): which answer lets the program leave it?",
)
ONCE_OR_AGAIN = Cause(
    "Mixed up `if` and `while`", "`if` runs its block once, and `while` repeats it."
)
BRANCHES = Cause("Mixed up `if` and `elif`", "An `elif` is tried only if nothing above it fitted.")
WRONG_EXIT = Cause(
    "Left the wrong way",
    "`break` leaves the loop, `continue` starts its next turn, and `return` leaves the function.",
)
NO_EXIT = Cause(
    "Carries on where it should stop", "After it, the code goes on, and should not.", is_blunt=True
)
NOT_RAISED = Cause("An error is not raised", "Making an error, or returning it, is not raising it.")
EXCEPTION = Cause(
    "The wrong exception", "Look at which error is raised or caught, and whether it is."
)
ORDER = Cause(
    "Lines in the wrong order",
    "It runs at the wrong moment: look at what comes first.",
    is_rule=True,
)
EXTRA_LINE = Cause(
    "A line too many",
    "It does something that should not happen here.",
    is_rule=True,
    is_blunt=True,
)
MISSING_LINE = Cause(
    "A line is missing",
    "Compare the steps here with the lesson's: one is left out.",
    is_rule=True,
    is_blunt=True,
)
