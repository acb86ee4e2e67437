"""The lifting network: residual layers, each with a memory that fades in seconds rather than in frames."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from vr_bridge.lift.estimate import OUTPUTS
from vr_bridge.lift.view import FEATURES

WIDTH, HIDDEN, MEMORY, LAYERS = 320, 512, 128, 5


class _Remember(torch.autograd.Function):
    """memory[t] = keep[t] * memory[t - 1] + new[t], over [T, B, C]. Autograd's own gradient is many times slower."""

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


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.think, self.note = nn.Linear(WIDTH, HIDDEN), nn.Linear(WIDTH, 2 * MEMORY)
        self.answer = nn.Linear(HIDDEN + MEMORY, WIDTH)
        self.rates = nn.Parameter(torch.linspace(-1, 4, MEMORY))  # log of how fast each memory fades, per second

    def forward(self, x: Tensor, dt: Tensor, start: Tensor) -> tuple[Tensor, Tensor]:
        normal = self.norm(x)
        value, gate = self.note(normal).float().chunk(2, -1)
        keep = torch.exp(-dt * self.rates.exp() * 2 * torch.sigmoid(gate))
        new = (1 - keep) * value
        memory = keep * start + new if x.dim() == 2 else _Remember.apply(keep, new, start)  # type: ignore[no-untyped-call]
        thought = functional.silu(self.think(normal))
        return x + self.answer(torch.cat([thought, memory.to(thought.dtype)], -1)), memory


class LiftingNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Linear(FEATURES, WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.write = nn.Linear(WIDTH, OUTPUTS)

    def forward(self, features: Tensor, dt: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """One frame [B, FEATURES] or many [T, B, FEATURES] -> the answers, and the memory [B, LAYERS, MEMORY] after."""
        x, after = self.read(features), []
        for layer, start in zip(self.layers, memory.unbind(1), strict=True):
            x, remembered = layer(x, dt, start)
            after.append(remembered if features.dim() == 2 else remembered[-1])
        with torch.autocast("cpu", enabled=False):  # half precision here would be millimetres of jitter
            return self.write(self.norm(x.float())), torch.stack(after, 1)
