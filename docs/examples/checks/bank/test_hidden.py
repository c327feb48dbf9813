from bank_checks import ACCOUNT, ANN, BANK, OPENING

from cardclass.checking import check


@check("account", points=4, subject="Account.withdraw", stand_ins=ACCOUNT)
def test_whole_balance(student):
    """All of the balance may be withdrawn."""
    assert student.run(ANN + "account.withdraw(20)\naccount.balance").value == 0


@check("bank", points=4, needs=["withdraw", "transfer"], stand_ins=OPENING)
def test_refusal_pays_nobody(student):
    """A transfer that is refused pays nobody."""
    refused = 'try:\n    bank.transfer("Ann", "Bob", 50)\nexcept ValueError:\n    pass\n'
    assert student.run(BANK + refused + 'bank.account_of("Bob").balance').value == 0
