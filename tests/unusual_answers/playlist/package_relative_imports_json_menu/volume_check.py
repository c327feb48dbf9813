def test_volume(Volume) -> None:
    v = Volume()
    assert v.level == 5
    for expected in (6, 7, 8, 9, 10, 10, 10):
        v.up()
        assert v.level == expected
    for expected in (9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0, 0):
        v.down()
        assert v.level == expected
    v.up()
    assert v.level == 1

