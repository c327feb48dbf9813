"""The student's test of a purse."""

from collections.abc import Callable

from cardclass.checking import Student, check, expect_accepts, expect_catches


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


@check("own-test", points=2)
def test_accepts_right_purse(student: Student) -> None:
    """Your test passes a right purse, and fails one that ignores every call."""
    useless = purse(allows=lambda coins, amount: False, raises=False)
    expect_accepts(student, "test_purse", purse(), useless)


@check("own-test", points=2, needs=test_accepts_right_purse)
def test_catches_large_amounts(student: Student) -> None:
    """Your test catches purses that are wrong at the large end."""
    broken = {
        "lets you spend one coin more than it holds": purse(lambda coins, n: 0 < n <= coins + 1),
        "refuses to spend all of its coins": purse(lambda coins, n: 0 < n < coins),
    }
    expect_catches(student, "test_purse", broken)


@check("own-test", needs=test_accepts_right_purse)
def test_catches_small_amounts(student: Student) -> None:
    """Your test catches purses that are wrong at the small end."""
    broken = {
        "lets you spend 0": purse(lambda coins, n: 0 <= n <= coins),
        "refuses to spend 1": purse(lambda coins, n: 1 < n <= coins),
        "lets you spend a negative amount": purse(lambda coins, n: n != 0 and n <= coins),
    }
    expect_catches(student, "test_purse", broken)


@check("own-test", needs=test_accepts_right_purse)
def test_catches_changed_purse(student: Student) -> None:
    """Your test catches a purse that a refusal changes."""
    broken = {"takes the coins and then refuses": purse(refused=lambda coins, n: coins - n)}
    expect_catches(student, "test_purse", broken)
