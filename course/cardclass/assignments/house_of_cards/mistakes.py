"""The mistakes that belong to House of Cards."""

from cardclass.checking import Mistake

STALE_VALUE = Mistake(
    "A value worked out only once",
    "The value does not follow the cards. Is it worked out once, in `__init__`? A property is "
    "worked out each time that it is read: see the Parcel of {step:house}.",
)
CARD_VALUES = Mistake(
    "A card counts the wrong number",
    "Look at what `total` adds for this rank, and at what {step:house} says that it counts.",
)
SOFT_ACE = Mistake(
    "An ace that changes its value",
    "This is not Blackjack: an ace never drops to 1. Look at how `total` treats aces.",
)
CLOSING_POINT = Mistake(
    "A house closes at the wrong total",
    "Look at the comparison in `closed`. Which is the highest total that leaves a house open?",
)
ONE_HOUSE = Mistake(
    "One house under four letters",
    "The letters must lead to four different objects. Make a new House for each letter.",
)
SHARED_HOUSES = Mistake(
    "Houses shared by all games",
    "What is made in the class's body is shared by every game. Make `houses` in `__init__`.",
)
CARDS_LEFT = Mistake(
    "Miscounted the cards left",
    "`cards_left` is a property that counts the deck as it is now, without the card in hand.",
)
HOUSE_BY_CARD = Mistake(
    "Used the card's suit for the house's",
    "Two suits are in play here: the card's, and that of the house that was chosen. "
    "Which one does this rule go by?",
)
NOT_MOVING_ON = Mistake(
    "The next card is not in hand",
    "After each move, exactly one card is drawn. Does `place` move on before it returns, and is "
    "the card that is drawn stored on `self`?",
)
RULES_PRINT = Mistake(
    "Printed inside the rules",
    "HouseOfCards never prints. `place` returns its line, and the caller decides what to do.",
)
EARLY_WIN = Mistake(
    "Won a card too early",
    "An empty deck is not yet a win while a card is in hand. Ask whether the deck is empty "
    "before drawing, not after.",
)
NO_WIN = Mistake(
    "The last card does not win",
    "When no card is left to draw, `ending` changes. {Step:place} has its exact spelling.",
)
WRONG_BONUS = Mistake(
    "The wrong bonus",
    "Compare what is added to `score` with the table of rules.",
)
NOT_EMPTIED = Mistake(
    "A house that paid is not emptied",
    "A house that pays a bonus is emptied. Change the house's own `cards`, not a variable.",
)
SIX_COUNT = Mistake(
    "Six cards miscounted",
    "The six-cards rule counts the house's cards after the new one is in. Look at its condition.",
)
SWITCH_IGNORED = Mistake(
    "The six-cards switch is ignored",
    "With `six_cards=False` there is no six-cards rule. Does the rule look at the switch?",
)
RULE_ORDER = Mistake(
    "Rules tried in the wrong order",
    "Only the first row that fits applies. Compare the order of your `if`s with the table of "
    "rules, and make sure that no second one can follow.",
)
ANY_JOKER = Mistake(
    "A Joker in the wrong house does not lose",
    "Compare the Joker's suit with the house's. When they differ, what must `ending` become, "
    "and can a later line change it again?",
)
ALL_CLOSED = Mistake(
    "Closed houses end the game at the wrong time",
    "The game is lost when all four houses are closed, and not before. Look at how you go "
    "through the houses, and whether the answer is used after each move.",
)
LOSS_BECOMES_WIN = Mistake(
    "A loss on the last card becomes a win",
    "An empty deck wins only if the game is not lost. Look at the order in which you decide "
    "the ending, and at the runner in {step:losing}.",
)
HAND_NOT_EMPTIED = Mistake(
    "Play goes on after the ending",
    "However the game ends, `card` becomes None and nothing more is drawn.",
)
NOT_REFUSED = Mistake(
    "An illegal move is not refused",
    "`place` must `raise` a ValueError for this move before it does anything else. Returning "
    "or printing a message is not raising. See the Lift in {step:illegal}.",
)
CHANGED_FIRST = Mistake(
    "Changed the game before refusing",
    "A refused move changes nothing. Check the move before the first line that changes the game.",
)
NOT_SORTED = Mistake(
    "The hall is in the wrong order",
    "The highest score comes first. Look at what `add` sorts by, in which direction, and "
    "whether the sorted list is the one that is kept.",
)
ONLY_THE_LAST = Mistake(
    "The hall forgets its earlier entries",
    "Only the newest entry is left. Does `add` start a new list? If it begins by loading the "
    "file, it must end by saving it.",
)
NOT_TEN = Mistake(
    "The hall is not cut to the ten best",
    "After sorting, `add` keeps the first ten. Look at the slice: when it is made, where it "
    "ends, and whether it is stored.",
)
TIES = Mistake(
    "Equal scores in the wrong order",
    "Of equal scores, the earlier entry stays ahead. Where does `add` put the new entry before "
    "sorting, and does anything turn the list round or sort it by name?",
)
NOT_SAVED = Mistake(
    "The hall is not saved",
    "`add` must end by saving the new entries, to the path that the hall was given.",
)
FILE_SHAPE = Mistake(
    "The file has another shape",
    "Compare what is saved with the shape in {step:saving}. The text must come from `json.dumps`.",
)
NO_DRAFT = Mistake(
    "Saved straight over the hall",
    "Writing to a file empties it first. Write a draft, and let it replace the file only "
    "afterwards, as the shopping list of {step:saving} does.",
)
DAMAGE_IGNORED = Mistake(
    "A damaged hall is taken for a good one",
    "This file is damaged, so loading it must raise ValueError. Go through the list in "
    "{step:damage}: which line does it break, and does your code raise for that?",
)
SHAPE_UNCHECKED = Mistake(
    "Used a file's data before checking its shape",
    "A damaged file must give ValueError and no other error. Before you look inside a value, "
    "check its type, and that the key is there. {Step:damage} shows how.",
)
DAMAGE_OVERWRITTEN = Mistake(
    "A damaged hall is overwritten",
    "A damaged file must stay exactly as it is. Nothing may be saved until loading has worked.",
)
NOT_RELOADED = Mistake(
    "The hall is not read again before saving",
    "The file changed after the hall was made. `add` must begin by loading it again.",
)
UNTIDY_ANSWER = Mistake(
    "An answer is not trimmed or made lower case",
    "Answers count in either case, and with spaces around them. Tidy what `input` gives before "
    "you use it.",
)
BAD_ANSWER = Mistake(
    "A bad answer is not handled",
    "A bad answer gets its one line, and then only the prompt comes again. Look at the loop "
    "around `input`, and at what happens when `place` raises ValueError.",
)
SWITCH_NOT_PASSED = Mistake(
    "The six-cards switch is not passed on",
    "This game has `six_cards=False`. Does `play_house_of_cards` hand that on to the game?",
)
WRONG_ENDING = Mistake(
    "The wrong ending",
    "Each value of `ending` has its own last line, spelt as in {step:losing}, and only a win goes "
    "on to ask for a name. Look at what runs after your main loop.",
)
HALL_LISTING = Mistake(
    "The hall of fame is listed wrongly",
    "The winner is added to `hall` first. Then every entry is listed, numbered from 1.",
)
SPARE_STATE = Mistake(
    "The state is shown too often",
    "The houses and the card are shown once for each card: not again after a bad answer, and "
    "not after the last move.",
)
STATE_LINES = Mistake(
    "The state is shown wrongly",
    "Compare with the game in {step:turns}: the welcome comes once, and before each move come the "
    "houses in the order s, c, d, h, and the card. A closed house shows no total.",
)
BLANK_NAME = Mistake(
    "A blank name is accepted",
    "After a win, the name is asked for until something is typed. Your console cell was given "
    "a function that does this.",
)
