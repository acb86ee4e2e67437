import numpy as np
import pytest

from vr_bridge.body.floor import clearances
from vr_bridge.lift.estimator import blank_memory
from vr_bridge.lift.view import FEATURES
from vr_bridge.mannequin.choreography import improvise
from vr_bridge.models.network import Network
from vr_bridge.train.lifter.detector import observe
from vr_bridge.train.lifter.episodes import draw_episodes
from vr_bridge.train.lifter.repertoire import Repertoire

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def repertoire():
    random = np.random.default_rng(0)
    return Repertoire.of([(1.0, [improvise(random).motion for _ in range(4)])])


def test_episodes_rest_on_the_floor_and_some_are_cropped(repertoire):
    random = np.random.default_rng(0)
    episodes = draw_episodes(repertoire, random, 60, 20)
    heights = clearances(episodes.positions).min(-1)
    assert heights.min() > -0.01
    assert np.median(heights) < 0.005
    feet_seen = observe(episodes, random).visibility[:, :, 27:29].max((2, 3)).mean(1) > 0.5
    assert 0.5 < feet_seen.mean() < 0.95


def test_training_learns_and_resumes(repertoire, tmp_path):
    from vr_bridge.train.lifter.fitting import EPISODE, train_network

    def source(random):
        episodes = draw_episodes(repertoire, random, 4, EPISODE)
        return episodes, observe(episodes, random)

    errors = {}
    train_network(source, 30, tmp_path / "checkpoint.pt", errors.__setitem__)
    assert np.mean([errors[step] for step in range(26, 31)]) < 0.6 * errors[1]
    resumed = []
    train_network(source, 32, tmp_path / "checkpoint.pt", lambda step, _: resumed.append(step))
    assert resumed == [31, 32]


@pytest.mark.parametrize(("narrow", "tolerance"), [("halve", 5e-3), ("quarter", 2e-2)])
def test_the_exported_network_gives_frame_by_frame_what_training_saw_at_once(narrow, tolerance):
    from vr_bridge.train import weights
    from vr_bridge.train.lifter.network import STATE, LiftingNetwork
    from vr_bridge.train.loop import export

    torch.manual_seed(0)
    trained, features, dt = LiftingNetwork(), torch.randn(6, 1, FEATURES), torch.rand(6, 1, 1) / 10
    expected = trained(features, dt, torch.zeros(1, *STATE))[0].detach()
    network = Network(export(trained, [features[0], dt[0], torch.zeros(1, *STATE)], narrow=getattr(weights, narrow)))
    memory = blank_memory(network)
    for frame in range(6):
        answer, memory = network(features[frame].numpy(), dt[frame].numpy(), memory)
        np.testing.assert_allclose(answer, expected[frame], atol=tolerance)


def test_the_memorys_gradient_is_right():
    from vr_bridge.train.lifter.network import _Remember

    keep, new = (torch.rand(5, 3, dtype=torch.double, requires_grad=True) for _ in range(2))
    assert torch.autograd.gradcheck(_Remember.apply, (keep, new, torch.rand(3, dtype=torch.double)))
