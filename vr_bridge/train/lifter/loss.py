"""How wrong the lifting network's answers are. Vectors are [T, B, 3, joints], which is the fast layout on a CPU."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vr_bridge.body.skeleton import ANKLES, ELBOWS, KNEES, LINEAGE, PARENTS, SHOULDERS, WRISTS, Joint
from vr_bridge.lift.answer import BONE_AXES, DOUBT, SLOTS

_MAIN = np.isin(np.arange(len(Joint)), SHOULDERS + ELBOWS + WRISTS + KNEES + ANKLES)
_OF_PARENT = torch.tensor(np.eye(len(Joint))[PARENTS].T * (PARENTS >= 0), dtype=torch.float32)
_SUM_BONES = torch.tensor(LINEAGE.T, dtype=torch.float32)
_CENTRED = torch.tensor(np.eye(len(Joint)) - _MAIN[:, None] / _MAIN.sum(), dtype=torch.float32)
_WEIGHTS = torch.tensor(np.where(_MAIN, 0.085, 0.0125), dtype=torch.float32)
_PARENT_AXES = torch.tensor(BONE_AXES[PARENTS], dtype=torch.float32)


def _length(vectors: Tensor, dim: int = -2) -> Tensor:
    return (vectors.square().sum(dim, keepdim=True) + 1e-7).sqrt()


def lifting_loss(answer: Tensor, truth: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The loss, and the mean error of the ten main joints in metres."""
    said = {name: answer[..., slot] for name, slot in SLOTS.items()}
    raw_along, raw_across = (torch.unflatten(said[name], -1, (3, -1)) for name in ("along", "across"))
    along = raw_along / _length(raw_along)
    across = raw_across - along * (raw_across * along).sum(-2, keepdim=True)
    across = across / _length(across)
    third = across.roll(-1, -2) * along.roll(1, -2) - across.roll(1, -2) * along.roll(-1, -2)
    offsets = torch.einsum("tbij,jik->ktbj", truth["offsets"], _PARENT_AXES)[..., None, :]
    bones = across @ _OF_PARENT * offsets[0] + along @ _OF_PARENT * offsets[1] + third @ _OF_PARENT * offsets[2]
    miss = (bones @ _SUM_BONES - truth["positions"]) @ _CENTRED
    error = _length(miss)[..., 0, :]

    def slip(name: str) -> Tensor:
        return _length(said[name] - truth[name], -1)[..., 0]

    turned = torch.cat([raw_along - truth["along"], raw_across - truth["across"]], -1)
    each_frame = (
        error @ _WEIGHTS
        + 0.06 * _length(turned).mean((-1, -2))
        + 0.003 * (error.detach() / DOUBT * torch.exp(-said["doubt"]) + said["doubt"]).mean(-1)
        + 0.25 * slip("hips")
        + 0.1 * slip("up")
        + 0.1 * slip("height")
        + 0.02 * slip("clearance")
        + 0.02 * slip("velocity")
        + 0.002 * slip("proportions")
        + 0.02
        * functional.binary_cross_entropy_with_logits(said["contacts"], truth["contacts"], reduction="none").mean(-1)
    )
    usable = truth["usable"][..., 0]
    loss = (each_frame * usable).mean()
    # Errors that change from frame to frame are what a dancer sees as jitter.
    changes = [miss, turned, (said["hips"] - truth["hips"])[..., None]]
    weights = [_WEIGHTS, torch.full((2 * len(Joint),), 0.05 / len(Joint)), torch.tensor([0.3])]
    steady = usable
    for strength in (0.7, 0.7):
        changes, steady = [change[1:] - change[:-1] for change in changes], steady[1:] * steady[:-1]
        for change, weight in zip(changes, weights, strict=True):
            loss = loss + strength * (_length(change)[..., 0, :] @ weight * steady).mean()
    return loss, (error[..., torch.from_numpy(_MAIN)].mean(-1) * usable).sum().detach() / usable.sum()
