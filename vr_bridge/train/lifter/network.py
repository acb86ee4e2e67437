"""The lifting network: residual layers, each with a memory that fades in seconds rather than in frames.

The picture and its mirror image pass through the same weights side by side, and trade notes in every layer. So left
and right are treated exactly alike, and each example teaches both.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from vr_bridge.body.arrays import Floats, Ints
from vr_bridge.lift.answer import OUTPUTS
from vr_bridge.lift.view import FEATURES
from vr_bridge.train.lifter.symmetry import feature_mirror, output_mirror

WIDTH, HIDDEN, MEMORY, LAYERS = 256, 384, 64, 5
STATE = (LAYERS, 2, MEMORY)
_TRADED = 128


class _Remember(torch.autograd.Function):
    """memory[t] = keep[t] * memory[t - 1] + new[t], over [T, ...]. Autograd's own gradient is many times slower."""

    @staticmethod
    def forward(ctx: Any, keep: Tensor, new: Tensor, start: Tensor) -> Tensor:
        memory = torch.cat([start[None], new])
        for before, now, share in zip(memory.unbind(), memory.unbind()[1:], keep.unbind(), strict=False):
            now.addcmul_(share, before)
        ctx.save_for_backward(keep, memory)
        return memory[1:]

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        keep, memory = ctx.saved_tensors
        gradient = gradients[0].clone()
        rows = gradient.unbind()[::-1]
        for later, now, share in zip(rows, rows[1:], keep.unbind()[::-1], strict=False):
            now.addcmul_(share, later)
        return gradient * memory[:-1], gradient, None


class _Mirror(nn.Module):
    def __init__(self, order: Ints, signs: Floats) -> None:
        super().__init__()
        self._order, self._signs = torch.from_numpy(order), torch.from_numpy(signs).float()

    def forward(self, values: Tensor) -> Tensor:
        return values.flatten(0, -2).index_select(1, self._order).view_as(values) * self._signs


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.think = nn.Linear(WIDTH, HIDDEN + 2 * MEMORY)
        self.answer = nn.Linear(HIDDEN + MEMORY, WIDTH)
        self.rates = nn.Parameter(torch.linspace(-1, 4, MEMORY))  # log of how fast each memory fades, per second

    def forward(self, x: Tensor, dt: Tensor, start: Tensor) -> tuple[Tensor, Tensor]:
        own, traded, value, gate = self.think(self.norm(x)).split([HIDDEN - _TRADED, _TRADED, MEMORY, MEMORY], -1)
        keep = torch.exp(dt * (-2 * self.rates.exp()) * torch.sigmoid(gate.float()))
        new = (1 - keep) * value
        memory = keep * start + new if x.dim() == 3 else _Remember.apply(keep, new, start)  # type: ignore[no-untyped-call]
        thoughts = [functional.silu(own), functional.silu(traded.flip(-2)), memory.to(own.dtype)]
        return x + self.answer(torch.cat(thoughts, -1)), memory


class LiftingNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mirror_features, self.mirror_answer = _Mirror(*feature_mirror()), _Mirror(*output_mirror())
        self.read = nn.Linear(FEATURES, WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.write = nn.Linear(WIDTH, OUTPUTS)

    def forward(self, features: Tensor, dt: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """One frame [B, FEATURES] or many [T, B, FEATURES] -> the answers, and the memory [B, *STATE] after them."""
        x, after = self.read(torch.stack([features, self.mirror_features(features)], -2)), []
        for layer, start in zip(self.layers, memory.unbind(1), strict=True):
            x, remembered = layer(x, dt[..., None], start)
            after.append(remembered if features.dim() == 2 else remembered[-1])
        with torch.autocast("cpu", enabled=False):  # half precision here would be millimetres of jitter
            plain, mirrored = self.write(self.norm(x.float())).unbind(-2)
            return (plain + self.mirror_answer(mirrored)) / 2, torch.stack(after, 1)
