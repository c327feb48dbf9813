"""The assignment and its visible checks. Students get this file with the notebook."""

from pathlib import Path

from cardclass.checking import (
    Assignment,
    Program,
    Step,
    check,
    expect,
    expect_own_list,
    expect_raises,
    expect_run,
    expect_wording,
    runs_in,
)

PROGRAM = Program(
    "bank",
    function="run_bank",
    prompts=[r"Deposit [^?]*\? ", r"Whose account\? ", r"(From|To) whom\? ", r"Amount\? "],
)
ASSIGNMENT = Assignment(
    "bank",
    "A small bank",
    steps=[
        Step("account", "An account", ["Account"]),
        Step("bank", "A bank", ["Bank"]),
        Step("menu", "The menu", ["run_bank"]),
    ],
    programs=[PROGRAM],
)
RUNS = runs_in(Path(__file__).parent / "sample_io", PROGRAM)


def open_account(account, owner):
    account.owner, account.balance = owner, 0


def move(account, amount):
    account.balance = sum([account.balance, amount])


# Students can read these, so they hold no rule: this `withdraw` never refuses.
OPENING = {"Account.__init__": open_account}
ACCOUNT = {
    **OPENING,
    "Account.deposit": move,
    "Account.withdraw": lambda account, amount: move(account, -amount),
}
ANN = 'account = Account("Ann")\naccount.deposit(20)\n'
BANK = 'bank = Bank()\nbank.account_of("Ann").deposit(20)\n'


@check("account", points=4)
def test_new_account(student):
    """A new account has its owner, and a balance of 0."""
    expect(student.run('Account("Ann").owner'), "Ann")
    expect(student.run('Account("Ann").balance'), 0)


@check("account", points=4, subject="Account.deposit", stand_ins=ACCOUNT)
def test_deposit(student):
    """Deposits add up."""
    tried = student.run(ANN + "account.deposit(0.1)\naccount.deposit(0.2)\naccount.balance")
    expect(tried, 20.3, hints={0.2: "The last deposit replaced the others."})


@check("account", points=4, subject="Account.withdraw", stand_ins=ACCOUNT)
def test_withdraw(student):
    """A withdrawal lowers the balance, and one that is too large is refused."""
    expect(student.run(ANN + "account.withdraw(5)\naccount.balance"), 15)
    expect_raises(student, ANN + "account.withdraw(21)", ValueError)


@check("bank", points=3)
def test_own_accounts(student):
    """Each bank has a dictionary of its own."""
    expect_own_list(student, "Bank()", "accounts")


@check("bank", points=4, stand_ins=ACCOUNT, hint="Look at `account_of` in {step:bank}.")
def test_account_of(student):
    """`account_of` opens an account once, and then finds it again."""
    expect(student.run(BANK + 'bank.account_of("Ann").balance'), 20)
    expect(student.run(BANK + "sorted(bank.accounts)"), ["Ann"])


@check("bank", points=4, needs=test_account_of, stand_ins=ACCOUNT)
def test_transfer(student):
    """A transfer moves money from the payer to the payee."""
    code = BANK + 'bank.transfer("Ann", "Bob", 5)\n[a.balance for a in bank.accounts.values()]'
    expect(student.run(code), [15, 5])


@check("bank", points=4, needs=test_account_of, stand_ins=ACCOUNT)
def test_total(student):
    """`total` adds up every account."""
    expect(student.run(BANK + 'bank.account_of("Bob").deposit(3)\nbank.total()'), 23)


@check("menu", points=4, stand_ins=ACCOUNT)
def test_listing(student):
    """Deposits and transfers show in the list."""
    expect_run(student, RUNS["transfer"], about=[" has "])


@check("menu", points=4, stand_ins=ACCOUNT)
def test_bad_choice(student):
    """Any other choice gets its line, and `q` ends the program."""
    expect_run(student, RUNS["bad-choice"], about=["Please", "Goodbye"])


@check("menu", points=3, needs=test_withdraw, stand_ins=OPENING)
def test_refused_transfer(student):
    """A transfer that is refused gets its line."""
    expect_run(student, RUNS["too-much"], about=["Not enough"])


@check("menu", points=4, stand_ins=ACCOUNT)
def test_wording(student):
    """Every line is spelt as in the lesson."""
    expect_wording(student, RUNS)
