"""The purses that the student's test is tried on."""

from collections.abc import Callable


def purse(
    allows: Callable[[int, int], bool] = lambda coins, amount: 0 < amount <= coins,
    paid: Callable[[int, int], int] = lambda coins, amount: coins - amount,
    refused: Callable[[int, int], int] = lambda coins, amount: coins,
    raises: bool = True,
) -> type:
    """A Purse class, right unless told otherwise. `paid` and `refused` give the coins left."""

    class Purse:
        def __init__(self, coins: int) -> None:
            self.coins = coins

        def spend(self, amount: int) -> None:
            allowed = allows(self.coins, amount)
            self.coins = (paid if allowed else refused)(self.coins, amount)
            if raises and not allowed:
                raise ValueError(f"Cannot spend {amount}.")

    return Purse
