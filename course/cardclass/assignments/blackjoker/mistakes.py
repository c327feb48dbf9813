"""The mistakes that BlackJoker's checks know by name."""

from cardclass.checking import Mistake

# Blackjack's rules
BLACKJACK_ACE = Mistake(
    "Blackjack's ace",
    "This is BlackJoker, not Blackjack. Look up the ace in the points table, under The rules.",
)
BLACKJACK_BUST = Mistake(
    "Bust only above {rule:bust_above+1}",
    "This is BlackJoker, not Blackjack: more than {rule:bust_above} is a bust, so "
    "{rule:bust_above+1} is one. Look at each place where you compare a total with the limit.",
)
TIE = Mistake(
    "A tie does not go to the player",
    "In BlackJoker the player wins a tie, with the usual line. Look at where you compare the two "
    "totals: which way does your code go when they are equal?",
)
PLAYS_BLACKJACK = Mistake(
    "Plays Blackjack",
    "A game with two of Blackjack's rules earns 0. Mend them, as The rules at the top of the "
    "lesson say, and your other marks come back.",
)

# Cards and decks
CARD_TEXT = Mistake(
    "A card written wrongly",
    "`__str__` returns the rank and then the suit, with nothing between them.",
)
DECK_INCOMPLETE = Mistake(
    "The deck is not the 52 cards",
    "Every suit needs every rank, once. Look in the two lists for a gap or a missing comma, and "
    "see that each card is added inside both loops.",
)
WRONG_END = Mistake(
    "Drew from the bottom of the deck",
    "That is the last card. The top card is the first in `cards`; `pop` takes the last unless "
    "you give it a position.",
)
NOT_REMOVED = Mistake(
    "A drawn card stays in the deck",
    "Drawing must remove the top card from `cards`, and only that one, or it would come twice.",
)
SHUFFLE_LOSES = Mistake(
    "The shuffle loses or repeats cards",
    "A shuffle only changes the order. Look for a card that is picked without being taken out, "
    "or is overwritten in a swap.",
)
SHUFFLE_IDLE = Mistake(
    "The shuffle does nothing",
    "The deck's own `cards` must change. Did you shuffle a copy, or return a new list?",
)
SHUFFLE_REPEATS = Mistake(
    "The shuffle is the same every time",
    "Each shuffle needs fresh chance. A fixed rearrangement has none, and `random.seed` with a "
    "fixed number starts the same chance again.",
)
SHUFFLE_BIASED = Mistake(
    "A biased shuffle",
    "Every order must be equally likely. A cut, a few swaps, or swapping each card with any "
    "place does not do that, and nor does a range that is off by one. {Step:draw} shows a fair "
    "way.",
)

# Hands, and the student's test
NOT_BOTH_TENS = Mistake(
    "BlackJoker with the wrong cards",
    "Each of the two cards must count 10, and any card that does will do. Ask each for its points.",
)
COLOURS = Mistake(
    "The colours are wrong",
    "Hearts and diamonds are red, spades and clubs black. Follow these suits through your code.",
)
SUIT_FOR_COLOUR = Mistake(
    "Compared suits, not colours",
    "The two cards need only share a colour, and each colour has two suits.",
)
BOUNDARY_UNTESTED = Mistake(
    "A test with a gap", "Test both sides of each boundary: the total before it and the one after."
)

# The games
BLANK_NAME = Mistake(
    "The welcome or the name goes wrong",
    "The welcome comes first. A name that is empty, or only spaces, gets its one line and the "
    "question again, as often as it takes.",
)
DEAL_ORDER = Mistake(
    "The opening deal is wrong",
    "The dealer draws both of its cards before any player draws, from the deck that was passed "
    "in. Don't shuffle that deck or make another.",
)
HIDDEN_CARD_SHOWN = Mistake(
    "The dealer's face-up line is wrong",
    "Until the dealer plays, its line shows only its first card, and that one card's points.",
)
AFTER_A_HIT = Mistake(
    "A hit goes wrong",
    "A hit draws one card and prints the player's hand. Then the loop goes round, so the "
    "question belongs inside the loop.",
)
BAD_ANSWER = Mistake(
    "A bad answer is not refused",
    "Only h and s are answers. Anything else, even a word that starts with one or nothing at "
    "all, gets the one line and the question again.",
)
UNTIDY_ANSWER = Mistake(
    "Capitals or spaces not accepted",
    "Tidy the answer before you compare it: drop the spaces around it, and make it small letters.",
)
NOT_ASKED_AT_20 = Mistake(
    "{rule:bust_above} ends the turn",
    "{rule:bust_above} is not a bust, and the player is still asked there. Look at the turn's "
    "loop: is it < where it should be <=, or >= for >?",
)
DEALER_LIMIT = Mistake(
    "The dealer stops at the wrong total",
    "The dealer draws again and again while below {rule:dealer_stands_on}, whatever the player "
    "holds: on {rule:dealer_stands_on-1} it draws, and on {rule:dealer_stands_on} it stops. "
    "Look at the loop in which it draws.",
)
FINAL_HAND = Mistake(
    "The dealer's final hand is shown wrongly",
    "Print it once, after all of the dealer's draws, and not at all after the player's bust. "
    "The dealer draws nothing when either side has BlackJoker.",
)
WINNER = Mistake(
    "The wrong winner",
    "Follow these two totals through your `if`s, beside the table in {step:ending}.",
)
BLACKJOKER_RESULT = Mistake(
    "BlackJoker's result is wrong",
    "The first `if` that fits decides. Look for the player's BlackJoker first, then the "
    "dealer's, and only then compare totals.",
)
BAD_COUNT = Mistake(
    "The number of players is not checked",
    "Ask again until the answer is a whole number from 1 to 11. Then count the seats from 1.",
)
