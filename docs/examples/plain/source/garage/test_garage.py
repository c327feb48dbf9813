import pytest
from garage import Car, Garage, GarageFull, Van


@pytest.fixture
def garage():
    return Garage(spaces=1)


@pytest.mark.parametrize(("kind", "fee"), [(Car, 7.5), (Van, 12)])
def test_fee_for_three_hours(kind, fee):
    assert kind("A 1").fee(3) == pytest.approx(fee)


def test_a_van_is_a_car():
    assert isinstance(Van("A 1"), Car)


@pytest.mark.points(3)
def test_full(garage):
    """A full garage turns a car away."""
    garage.park(Car("A 1"))
    with pytest.raises(GarageFull):
        garage.park(Car("B 2"))
    assert len(garage.cars) == 1
