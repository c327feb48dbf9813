"""The mistakes that are known in TwentyOne: each one's name, and where it sends the student."""

from cardclass.checking import Mistake

# Hand
PICTURES_COUNT_TEN = Mistake(
    "Pictures counted 10, as in Blackjack",
    "This is TwentyOne, not Blackjack. Look again at what J, Q and K count in {step:hand}.",
)
ACE_ALWAYS_LOW = Mistake(
    "An ace that stays 1",
    "The ace counted 1, but this hand has room for it to count 11. A total of exactly 21 is fine.",
)
ACE_ALWAYS_HIGH = Mistake(
    "An ace that stays 11",
    "An ace counted 11 and made the hand a bust, when 1 would have saved it. Decide about the "
    "ace after all the cards are counted, as with the flask in {step:hand}.",
)
BUST_LIMIT = Mistake(
    "The bust limit is off by one",
    "Exactly 21 is not a bust, and 22 is. Look at the comparison in `is_bust`.",
)

# Seating
TABLE_SIZE = Mistake(
    "Tables of the wrong size",
    "Each table takes the next three players. A slice stops before its second index.",
)
LAST_TABLE = Mistake(
    "The last table is lost",
    "Those who are left over form a last, smaller table. Where does your loop stop?",
)
EMPTY_TABLE = Mistake("An empty table", "When nobody is left over, there is no further table.")
CHANGED_THE_LIST = Mistake(
    "Changed the list that was passed in",
    "The caller still needs its list. Build a new list, and remove nothing from the old one.",
)
REMOVED_WHILE_LOOPING = Mistake(
    "Removed from a list while looping over it",
    "Removing an item makes the loop skip the next one. Look again at the batteries in "
    "{step:seating}.",
)
NAMESAKES = Mistake(
    "Told players apart by name",
    "Two players may have the same name. Compare the players themselves, not their names.",
)

# Round
DEALING_ORDER = Mistake(
    "Dealt in the wrong order",
    "Each player in turn gets one card, and the bank gets its card last.",
)
DEALT_TOO_SOON = Mistake(
    "Dealt two cards before the bets",
    "Everyone bets on one card. The second cards are dealt only after the last bet.",
)
TURN_NOT_RESET = Mistake(
    "The turn does not go back to the first hand",
    "After the last bet, the first hand is current again. What is your turn index by then?",
)
BET_LIMITS = Mistake(
    "The limits of a bet are off",
    "A bet is from 1 to all of the current player's chips, both included. Look at the "
    "comparisons in `bet`.",
)
PAID_EARLY = Mistake(
    "Chips moved before the end",
    "A player's chips change only when the round ends. Until then the bet is just noted on "
    "the hand.",
)
ANY_PHASE = Mistake(
    "A move is allowed in the wrong phase",
    "Before anything else, this move must look at the phase, and refuse if it is the wrong one.",
)
GOOD_MOVE_REFUSED = Mistake(
    "A move that is allowed was refused",
    "The rules allow every move that was tried here. Look at the condition before this `raise`, "
    "and at the phase that the move before it left behind.",
)
CHANGED_THEN_REFUSED = Mistake(
    "A refused move changed the round",
    "Refuse first: every test comes before the first line that changes something.",
)
STOPS_AT_21 = Mistake(
    "Ends the turn at 21, as in Blackjack",
    "A hand of 21 is still asked. Only a stand or a bust ends a turn.",
)
BANK_LIMIT = Mistake(
    "The bank stops at the wrong total",
    "The bank hits on {rule:bank_stands_on-1} and stands on {rule:bank_stands_on}, whatever the "
    "players hold. Look at the condition of its loop.",
)
BANK_PLAYS_ALONE = Mistake(
    "The bank plays after everyone has bust",
    "The bank plays only if some hand is standing. When every hand is a bust, it takes no card.",
)
TIE_RETURNS_BET = Mistake(
    "A tie that nobody wins, as in Blackjack",
    "This is TwentyOne, not Blackjack: the bank wins a tie. See the table in {step:bank}.",
)
TIE_TO_PLAYER = Mistake(
    "The player wins a tie",
    "In TwentyOne the bank wins a tie. Look at the comparison of the totals in `winnings`.",
)
BANK_BUST_IGNORED = Mistake(
    "A bust bank wins",
    "When the bank is a bust, every standing hand wins. Ask that before you compare totals.",
)
BUST_HAND_WINS = Mistake(
    "A bust hand wins",
    "A bust hand has lost, whatever the bank does. That rule comes first in `winnings`.",
)
BONUS_FOR_21 = Mistake(
    "Pays extra for 21, as in Blackjack", "Every win pays the bet once. 21 earns nothing extra."
)
PAYMENT = Mistake(
    "Chips are paid wrongly",
    "When the round ends, each hand's winnings are added, once, to the chips that its own "
    "player already has. That goes for bust hands too.",
)
WINNINGS_PAYS = Mistake(
    "Asking for the winnings pays them",
    "`winnings` only returns a number. The chips are paid when the round ends.",
)
PAIR_BY_POINTS = Mistake(
    "A pair is judged by something other than rank",
    "A pair is two cards of one rank. Their suits and their points don't matter.",
)
PAIR_AFTER_A_HIT = Mistake(
    "A hand of three cards can split", "Only a hand of exactly two cards may be split."
)
SPLIT_CHIPS = Mistake(
    "The chips for a split are misjudged",
    "The chips must cover both bets, and exactly twice the bet is enough. Remember that the "
    "first bet has not been taken from them.",
)
SPLITS_AGAIN = Mistake(
    "A player can split twice",
    "A player splits once a round, so neither of the two hands may be split again.",
)
ONE_SPLIT_A_TABLE = Mistake(
    "One player's split stops the others", "Each player may split once, whatever the others did."
)
SPLIT_PLACE = Mistake(
    "The new hand is in the wrong place",
    "The new hand goes right after the one that was split, before the next player's.",
)
SPLIT_CARDS = Mistake(
    "Split hands get their cards at the wrong time",
    "The first hand keeps the first card and gets another at once. The new hand holds only "
    "the second card until its own turn starts, whether by a stand or a bust.",
)
ROUND_PRINTS = Mistake(
    "Round prints",
    "A Round never prints: the program and the table do the showing. Is there a `print` left "
    "over from testing?",
)

# The program
SEATS_FROM_ZERO = Mistake(
    "Counted from 0", "People count from 1, but `range`, `enumerate` and `index` start at 0."
)
BANK_SHOWN_EARLY = Mistake(
    "The bank's card is shown at the wrong time",
    "The bank's hand is shown once before the first bet, while it has just one card.",
)
BUST_NOT_SHOWN = Mistake(
    "A bust is not reported",
    "After a hit that busts, show that hand once more and say who busts. The round has moved "
    "on by then, so keep the hand in a variable before the move.",
)
BANK_SHOWN_ALONE = Mistake(
    "The bank's hand is shown after everyone has bust",
    "The bank's last hand is shown only if some hand is standing.",
)
LOSES_MINUS = Mistake(
    "A loss printed with its minus sign",
    "The word `loses` says it already, so the number has no minus sign.",
)
ONE_DECK = Mistake(
    "One deck for several rounds or tables",
    "These are not the cards of this table's deck. Call `new_deck()` once for every table, in "
    "every round.",
)
