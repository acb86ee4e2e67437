"""More examples of each label, from a Wasserstein GAN with a gradient penalty and minibatch discrimination."""

import numpy as np
import torch
from torch import Tensor, nn

from vr_bridge.body.arrays import Floats, Ints
from vr_bridge.body.report import Report
from vr_bridge.coach.grading import STEPS as CLIP_STEPS
from vr_bridge.coach.grading import stretched
from vr_bridge.learn.grader import Deep
from vr_bridge.train import loop

STEPS = 300
_BATCH, _NOISE, _WIDTH, _COMPONENTS = 32, 16, 64, 40
_PENALTY = 10.0
_WATCH_EVERY = 25  # steps
_COLLAPSED = 0.5  # of the real clips' diversity


class _Generator(nn.Module):
    def __init__(self, labels: int, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(_NOISE + labels, _WIDTH), nn.LeakyReLU(0.2), nn.Linear(_WIDTH, size))

    def forward(self, labels: Tensor) -> Tensor:
        made: Tensor = self.layers(torch.cat([torch.randn(len(labels), _NOISE), 3 * labels], 1))
        return made


class _Critic(nn.Module):
    def __init__(self, labels: int, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(size + labels, _WIDTH), nn.LeakyReLU(0.2))
        self.views, self.verdict = nn.Linear(_WIDTH, 12, bias=False), nn.Linear(_WIDTH + 4, 1)

    def forward(self, batches: Tensor, labels: Tensor) -> Tensor:
        """[batches, B, size] -> [batches, B]. It also sees how near each clip is to the others of its batch."""
        seen = self.layers(torch.cat([batches, 3 * labels.expand(len(batches), -1, -1)], 2))
        views = self.views(seen).unflatten(2, (4, 3))
        crowding = (-(views[:, :, None] - views[:, None]).abs().sum(4)).exp().mean(2)
        verdicts: Tensor = self.verdict(torch.cat([seen, crowding], 2))[..., 0]
        return verdicts


def diversity(samples: Tensor, targets: Tensor) -> Tensor:
    """[labels]: how far the samples of each spread."""
    return torch.stack(
        [samples[targets == label].var(0, correction=0).sum().sqrt() for label in range(int(targets.max()) + 1)]
    )


def generate(clips: list[Floats], targets: Ints, report: Report) -> Deep:
    """As many clips again, or none and a warning if the generator has collapsed onto a few movements."""
    torch.manual_seed(0)
    curves = torch.from_numpy(np.stack([stretched(clip, CLIP_STEPS) for clip in clips]))
    centre = curves.mean(0)
    scale = (curves - centre).std((0, 1)) + 0.01
    # A few dozen clips span little, so the generator makes their principal components.
    mixes, sizes, shapes = torch.linalg.svd(((curves - centre) / scale).flatten(1), full_matrices=False)
    kept = min(_COMPONENTS, len(clips) - 1)
    size = (sizes[0] + 1e-6) / len(clips) ** 0.5 / 2
    real, wanted = (mixes * sizes)[:, :kept] / size, torch.from_numpy(targets)
    labels = nn.functional.one_hot(wanted).float()
    means = (labels.T @ real / labels.sum(0)[:, None])[wanted]
    real = real - means  # what is left to learn is how the clips of each label vary
    generator, critic = _Generator(labels.shape[1], kept), _Critic(labels.shape[1], kept)
    spread, collapsing = diversity(real, wanted), False

    def loss() -> Tensor:
        """Both players step at once, so each one's term is cut off from the other's weights."""
        batch = torch.randint(len(real), (_BATCH,))
        made = generator(labels[batch])
        between = torch.lerp(real[batch], made.detach(), torch.rand(_BATCH, 1)).requires_grad_()
        true, false = critic(torch.stack([real[batch], made.detach()]), labels[batch])
        slopes = torch.autograd.grad(critic(between[None], labels[batch]).sum(), between, create_graph=True)[0]
        total: Tensor = false.mean() - true.mean() + _PENALTY * (slopes.norm(dim=1) - 1).relu().square().mean()
        critic.requires_grad_(False)
        total -= critic(made[None], labels[batch]).mean()
        critic.requires_grad_(True)
        if collapsing:  # two draws for one label are pushed apart
            total -= 0.5 * (made - generator(labels[batch])).norm(dim=1).mean()
        return total

    def watch(step: int, _: float) -> None:
        nonlocal collapsing
        report(step, STEPS)
        if step % _WATCH_EVERY == 0 or step == STEPS:
            with torch.no_grad():
                collapsing = bool((diversity(generator(labels), wanted) < _COLLAPSED * spread).any())

    loop.fit(nn.ModuleList([generator, critic]), loss, STEPS, 1e-2, 0.0, report=watch)
    if collapsing:
        return Deep(warnings=["The generator collapsed onto a few movements, so no generated clips were used."])
    with torch.no_grad():
        # Each keeps the length and the fine detail of one real clip, without which it would look unduly steady.
        detail = (mixes * sizes)[:, kept:] @ shapes[kept:]
        made = ((means + generator(labels)) * size @ shapes[:kept] + detail).reshape(curves.shape) * scale + centre
        # A mix of clips that are out of step wobbles more than any of them, so each curve gets its label's spread back.
        lost = ((curves.std(1) + 0.003) / (made.std(1) + 0.003)).log()
        gains = torch.tensordot(labels / labels.sum(0) @ labels.T, lost, 1).exp()
        made = torch.lerp(made.mean(1, keepdim=True), made, gains[:, None])
    return Deep(
        generated=[stretched(m, len(c)) for m, c in zip(made.numpy(), clips, strict=True)], targets=targets.tolist()
    )
