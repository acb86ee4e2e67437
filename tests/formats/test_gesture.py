import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.formats.gesture import built_in, read_movement


def test_the_thirteen_built_ins_each_say_how_and_have_a_style():
    arms = {"wave", "wave_both", "clap", "swipe_left", "swipe_right"}
    body = {"kick", "squat", "stand_up", "walk", "jump", "spin"}
    assert {name for name, each in built_in().items() if not each.held} == arms | body
    assert {name for name, each in built_in().items() if each.held} == {"raise_hand", "cross_overhead"}
    assert all(each.how.endswith(".") and each.styles for each in built_in().values())


def test_a_mistake_names_the_file_and_the_key(tmp_path):
    path = tmp_path / "bow.toml"
    path.write_text('how = "Bow."\n[[style]]\nname = "low"\ncore = [{ seconds = 1, trunc = [40, 0, 0] }]\n')
    with pytest.raises(BridgeError, match=r"bow\.toml.*trunc"):
        read_movement(path)


def test_a_file_that_is_nested_without_end_is_refused(tmp_path):
    (path := tmp_path / "deep.toml").write_text("styles = " + "[" * 5000)
    with pytest.raises(BridgeError, match="does not describe a movement"):
        read_movement(path)
