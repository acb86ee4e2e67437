"""The mannequin's shape. Every part is the hull of two ellipsoids, each carried by a joint.

Sizes are metres on the standard figure in its T-pose, and agree with `body.landmarks`.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from vr_bridge.body.skeleton import OTHER_SIDE, Joint
from vr_bridge.mannequin import head
from vr_bridge.mannequin.look import Colour, Look, shade

Triple: TypeAlias = tuple[float, float, float]
_HEM = 0.006  # m; an ellipsoid this thin ends a part squarely, as a cuff does


class End(NamedTuple):
    joint: int
    offset: Triple
    radii: Triple


@dataclass(frozen=True)
class Part:
    start: End
    end: End
    colour: Colour
    rounded: bool = True  # shaded as a solid, rather than flat
    on: "Part | None" = None  # a part that this one is fixed to: it is drawn just before or just after that one
    facing: Triple = (0, 0, 1)  # the side of `on` where it shows; with none, it is always beneath


def build_parts(look: Look) -> list[Part]:
    """The first part is the head, which `head.draw_head` draws."""
    skull = End(Joint.Head, tuple(head.CENTRE), tuple(head.RADII))
    face = Part(skull, skull, look.skin)
    left = [*_arm(look), *_leg(look), *_ear(look, face)]
    return [face, *_on_head(look, face), *_trunk(look), *left, *map(_on_the_right, left)]


def _ball(joint: int, offset: Triple, radius: float) -> End:
    return End(joint, offset, (radius, radius, radius))


def _on_the_right(part: Part) -> Part:
    def flip(triple: Triple) -> Triple:
        return -triple[0], triple[1], triple[2]

    start, end = (End(int(OTHER_SIDE[joint]), flip(offset), radii) for joint, offset, radii in (part.start, part.end))
    return replace(part, start=start, end=end, on=part.on and _on_the_right(part.on), facing=flip(part.facing))


def _ear(look: Look, face: Part) -> list[Part]:
    if look.hairstyle == "bob":
        locks = (
            End(Joint.Head, (0.055, 0.07, -0.03), (0.03, 0.05, 0.055)),
            End(Joint.Head, (0.05, -0.04, -0.04), (0.038, 0.025, 0.05)),
        )
        return [Part(*locks, look.hair, on=face, facing=(0.6, 0, -0.8))]
    ear = End(Joint.Head, (0.078, 0.04, 0), (0.009, 0.028, 0.016))
    return [Part(ear, ear, shade(look.skin, 0.86), rounded=False, on=face, facing=(1, 0, 0))]


def _on_head(look: Look, face: Part) -> list[Part]:
    def part(start: End, end: End, colour: Colour, facing: Triple) -> Part:
        return Part(start, end, colour, on=face, facing=facing)

    bridge, tip = _ball(Joint.Head, (0, 0.058, 0.097), 0.006), _ball(Joint.Head, (0, 0.027, 0.108), 0.013)
    neck = End(Joint.Neck, (0, -0.012, 0), (0.052, 0.025, 0.052)), _ball(Joint.Head, (0, 0, -0.005), 0.048)
    parts = [part(bridge, tip, shade(look.skin, 1.04), (0, 0, 1)), part(*neck, shade(look.skin, 0.9), (0, 0, 0))]
    # With hair painted flat on the skull, the detector more often takes a back for a front.
    hair = End(Joint.Head, (0, 0.065, -0.03), (0.085, 0.1, 0.085))
    parts.append(part(hair, hair, look.hair, (0, 0, -0.5)))
    if look.hairstyle == "bun":
        bun = _ball(Joint.Head, (0, 0.145, -0.1), 0.042)
        parts.append(part(bun, bun, look.hair, (0, 0.6, -0.8)))
    if look.hairstyle == "ponytail":
        band, tail = _ball(Joint.Head, (0, 0.085, -0.12), 0.032), _ball(Joint.Head, (0, -0.1, -0.125), 0.017)
        parts.append(part(band, tail, look.hair, (0, 0, -1)))
    if look.headset:
        left, right = (End(Joint.Head, (x, 0.066, 0.115), (0.03, 0.047, 0.052)) for x in (0.062, -0.062))
        parts.append(part(left, right, head.STRAP if sum(look.shoes) < 380 else (228, 226, 224), (0, 0, 1)))
        left, right = (End(Joint.Head, (x, 0.068, -0.075), (0.03, 0.013, 0.035)) for x in (0.05, -0.05))
        parts.append(part(left, right, head.STRAP, (0, 0, -0.7)))
    return parts


def _trunk(look: Look) -> list[Part]:
    def ring(joint: int, y: float, z: float, width: float, height: float, depth: float) -> End:
        return End(joint, (0, y, z), (width * look.girth, height, depth * look.girth))

    seat, belt = ring(Joint.Hips, -0.06, -0.01, 0.168, 0.09, 0.115), ring(Joint.Hips, 0.04, 0, 0.15, _HEM, 0.102)
    hem, waist = ring(Joint.Hips, 0.03, 0, 0.155, _HEM, 0.106), ring(Joint.Chest, -0.04, 0, 0.138, 0.07, 0.1)
    ribs = ring(Joint.UpperChest, 0.03, 0.005, 0.16, 0.12, 0.112)
    chest = Part(waist, ribs, look.top)
    left, right = (_ball(joint, (0, 0, 0), 0.05) for joint in (Joint.LeftUpperArm, Joint.RightUpperArm))
    nape = End(Joint.Neck, (0, -0.04, -0.005), (0.07, 0.035, 0.055))
    collar = (
        End(Joint.Neck, (0, -0.02, 0.03), (0.056, 0.015, 0.03)),
        End(Joint.Neck, (0, -0.075, 0.075), (0.025, 0.02, _HEM)),
    )
    badge = End(Joint.UpperChest, (0, -0.01, 0.112 * look.girth), (0.05, 0.035, _HEM))
    return [
        Part(seat, belt, look.trousers),
        Part(hem, waist, look.top),
        chest,
        *(Part(nape, shoulder, shade(look.top, 0.92), False, chest, (0, 0, 0)) for shoulder in (left, right)),
        Part(*collar, shade(look.skin, 0.9), rounded=False, on=chest),
        Part(badge, badge, (226, 230, 232), rounded=False, on=chest),
    ]


def _arm(look: Look) -> list[Part]:
    def cuff(joint: int, x: float, radius: float) -> End:
        return End(joint, (x, 0, 0), (_HEM, radius * look.girth, radius * look.girth))

    def hand(offset: Triple, radii: Triple) -> End:
        return End(Joint.LeftHand, offset, radii)

    shoulder = _ball(Joint.LeftUpperArm, (0, 0, 0), 0.054 * look.girth)
    elbow = _ball(Joint.LeftLowerArm, (0, 0, 0), 0.04 * look.girth)
    if look.long_sleeves:
        arm = [Part(shoulder, elbow, look.top), Part(elbow, cuff(Joint.LeftLowerArm, 0.235, 0.03), look.top)]
    else:
        arm = [
            Part(shoulder, cuff(Joint.LeftUpperArm, 0.13, 0.052), look.top),
            Part(cuff(Joint.LeftUpperArm, 0.13, 0.044), elbow, look.skin),
            Part(elbow, _ball(Joint.LeftHand, (0, 0, 0), 0.025), look.skin),
        ]
    palm = Part(hand((0, 0, 0), (0.025, 0.02, 0.026)), hand((0.07, 0, -0.003), (0.025, 0.015, 0.04)), look.skin)
    digits = [((0.08, 0.0, z), (x, -0.022, z * 1.4)) for x, z in ((0.155, 0.026), (0.165, 0.007), (0.158, -0.012))]
    digits += [((0.075, 0, -0.031), (0.135, -0.02, -0.046)), ((0.02, -0.008, 0.02), (0.075, -0.025, 0.062))]
    fingers = (
        Part(_ball(Joint.LeftHand, root, 0.011), _ball(Joint.LeftHand, tip, 0.008), shade(look.skin, 0.9), False)
        for root, tip in digits
    )
    return [*arm, palm, *fingers]


def _leg(look: Look) -> list[Part]:
    def cuff(joint: int, y: float, radius: float) -> End:
        return End(joint, (0, y, 0), (radius * look.girth, _HEM, radius * look.girth))

    def foot(y: float, z: float, radii: Triple) -> End:
        return End(Joint.LeftFoot, (0, y, z), radii)

    hip = _ball(Joint.LeftUpperLeg, (0, -0.01, 0), 0.088 * look.girth)
    knee = _ball(Joint.LeftLowerLeg, (0, 0, 0), 0.056 * look.girth)
    if look.shorts:
        calf = End(Joint.LeftLowerLeg, (0, -0.13, -0.01), (0.054 * look.girth, 0.09, 0.058 * look.girth))
        leg = [
            Part(hip, cuff(Joint.LeftUpperLeg, -0.24, 0.078), look.trousers),
            Part(cuff(Joint.LeftUpperLeg, -0.24, 0.068), knee, look.skin),
            Part(knee, calf, look.skin),
            Part(calf, cuff(Joint.LeftLowerLeg, -0.385, 0.031), look.skin),
        ]
    else:
        leg = [Part(hip, knee, look.trousers), Part(knee, cuff(Joint.LeftLowerLeg, -0.385, 0.042), look.trousers)]
    shoe = Part(foot(-0.022, 0, (0.038, 0.044, 0.056)), foot(-0.045, 0.13, (0.043, 0.021, 0.05)), look.shoes)
    heel, ball = foot(-0.062, -0.005, (0.04, 0.008, 0.054)), foot(-0.062, 0.13, (0.047, 0.008, 0.055))
    return [*leg, shoe, Part(heel, ball, (150, 150, 150), rounded=False, on=shoe, facing=(0, -1, 0))]
