"""One dancer's keypoints in, her 3D pose out."""

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Bools, Floats, length
from vr_bridge.body.camera import Lens
from vr_bridge.body.floor import clearances
from vr_bridge.body.landmarks import landmark_pair
from vr_bridge.body.retarget import END, MIDDLE, aim_limbs
from vr_bridge.body.skeleton import ANKLES, HIPS, STANDARD_HEIGHT, TOES, Joint
from vr_bridge.body.stream import Keypoints, Pose
from vr_bridge.lift import estimate
from vr_bridge.lift.calibration import Calibration, Calibrator
from vr_bridge.lift.estimate import LONGEST_STEP, SLOTS
from vr_bridge.lift.feet import FootLock, reach
from vr_bridge.lift.library import Library, Matcher, load_library
from vr_bridge.lift.refine import Refiner, unbend_backward
from vr_bridge.lift.steady import Steadier
from vr_bridge.lift.travel import Traveller
from vr_bridge.lift.view import Observation, View
from vr_bridge.models.network import Network, shipped

CAMERA_DISTANCE = 3.0  # m; the world's origin is on the floor, this far in front of the camera
_SHORTEST_STEP = 1 / 240  # s

# [22, 2]: a joint is seen when either of these landmarks is.
_ARMS, _LEGS = ("Shoulder", "Shoulder", "Elbow", "Wrist"), ("Hip", "Knee", "Ankle", "Toe")
_WITNESSES = np.array(
    [landmark_pair(part) for part in ("Hip", "Hip", "Shoulder", "Shoulder", "Shoulder", "Ear")]
    + [[landmark_pair(part)[side]] * 2 for limb in (_ARMS, _LEGS) for side in (0, 1) for part in limb]
)


class Lifter:
    """Lifts one dancer, frame by frame, from the past alone. Times must rise; gaps may be uneven."""

    def __init__(
        self,
        fov: float | None = None,
        height: float | None = None,
        calibration: Calibration | None = None,
        library: Library | None = None,
        network: Network | None = None,
    ) -> None:
        self._fov, self._size = fov, (height or STANDARD_HEIGHT) / STANDARD_HEIGHT
        self._network, self._library = network or shipped("lifter"), library or load_library()
        self._calibrator = Calibrator(calibration)
        self._time = -np.inf
        self._rotations: Floats = np.tile([0.0, 0, 0, 1], (len(Joint), 1))

    @property
    def calibration(self) -> Calibration | None:
        """What to remember for this camera, once it has settled."""
        return self._calibrator.settled

    def step(self, keypoints: Keypoints) -> Pose | None:
        """None when less than her head and shoulders is in the picture."""
        view = View(Observation.of(keypoints, Lens(keypoints.image_size, self._fov)))
        if not view.usable:
            return None
        dt, self._time = max(keypoints.time - self._time, _SHORTEST_STEP), keypoints.time
        if dt >= LONGEST_STEP:
            dt = LONGEST_STEP
            self._start_afresh(view)
        step = np.array([dt], np.float32)
        answers, self._memory = self._network(view.features(self._before, step)[None], step[None], self._memory)
        answer, self._before = answers[0].astype(float), view.observation

        hips, up = estimate.hips_position(answer, view.scale), answer[SLOTS["up"]]
        camera_height = answer[SLOTS["height"]][0] - hips @ up
        self._calibrator.step(view.rotation @ up, camera_height, answer[SLOTS["proportions"]], min(dt, 0.1))
        offsets = estimate.proportioned(self._calibrator.proportions)
        doubt = estimate.DOUBT * np.exp(answer[SLOTS["doubt"]])

        answer[estimate.AXES] = self._steadier.step(answer[estimate.AXES].reshape(6, -1), dt).ravel()
        world = self._matcher.step(estimate.world_rotations(answer), doubt, dt)
        upper, lower = self._refiner.step(skeleton.place(world, hips, offsets), view, dt)
        lower = unbend_backward(world, upper, lower)

        level = self._calibrator.level @ view.rotation
        world, positions = self._stand(answer, level, hips, world, upper, lower, offsets, dt)

        self._rotations = rot.aligned(rot.to_quaternions(skeleton.to_local(world)), self._rotations)
        seen = view.observation.visibility[_WITNESSES, 0].max(1)
        self._inferred: Bools = seen < np.where(self._inferred, 0.5, 0.3)
        confidence = np.where(self._inferred, 0.45, 1) / (1 + (doubt / 0.12) ** 2)
        contacts = np.array([lock.planted for lock in self._locks])
        positions = positions * self._size + (0, 0, CAMERA_DISTANCE)
        return Pose(keypoints.time, positions, self._rotations, confidence, self._inferred, contacts)

    def _start_afresh(self, view: View) -> None:
        self._before = view.observation
        self._memory = np.zeros((1, *map(int, self._network.shapes[-1][1:])), np.float32)
        self._steadier, self._height = Steadier(3, 60), Steadier(3, 1500)
        self._matcher, self._refiner, self._traveller = Matcher(self._library), Refiner(), Traveller()
        self._locks = FootLock(), FootLock()
        self._inferred = np.zeros(len(Joint), bool)

    def _stand(
        self,
        answer: Floats,
        level: Floats,
        hips: Floats,
        world: Floats,
        upper: Floats,
        lower: Floats,
        offsets: Floats,
        dt: float,
    ) -> tuple[Floats, Floats]:
        world, upper, lower = level @ world, upper @ level.T, lower @ level.T
        world[TOES] = world[ANKLES]
        positions = skeleton.place(world, np.zeros(3), offsets)
        uppers, lowers = upper * length(offsets[MIDDLE]), lower * length(offsets[END])
        positions[MIDDLE] = positions[skeleton.PARENTS[MIDDLE]] + uppers
        positions[END] = positions[MIDDLE] + lowers
        positions[TOES] = positions[ANKLES] + rot.rotate(world[ANKLES], offsets[TOES])
        contacts = answer[SLOTS["contacts"]]
        held = np.array([lock.planted for lock in self._locks]) * (contacts > 0) * 1.0
        x, z = self._traveller.step(
            (level @ hips)[::2], (level @ answer[SLOTS["velocity"]])[::2], positions[TOES, ::2], held, dt
        )
        y = max(answer[SLOTS["clearance"]][0] * estimate.CLEARANCE, 0) - clearances(positions).min()
        root = np.array([x, y, z])
        ankles = positions[ANKLES] + root
        moves = np.empty((2, 3))
        for side, lock in enumerate(self._locks):
            shown, turned = lock.step(ankles[side], world[ANKLES[side]], contacts[side], dt)
            moves[side] = shown - ankles[side]
            world[ANKLES[side]] = world[TOES[side]] = turned
        planted = np.array([[lock.planted] for lock in self._locks], float)
        rise, uppers[2:], lowers[2:] = reach(uppers[2:], lowers[2:], moves, planted, world[HIPS, :, 2])
        root[1] += rise
        world = aim_limbs(world, uppers, lowers)
        positions = skeleton.place(world, root, offsets)
        positions[:, 1] -= min(clearances(positions).min() + 0.005, 0)
        return world, positions
