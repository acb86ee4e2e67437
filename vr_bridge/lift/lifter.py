"""One dancer's keypoints in, her 3D pose out."""

import numpy as np

from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Bools
from vr_bridge.body.camera import Lens
from vr_bridge.body.landmarks import landmark_pair
from vr_bridge.body.retarget import quaternions_of, world_of
from vr_bridge.body.skeleton import STANDARD_HEIGHT, Joint
from vr_bridge.body.stream import Keypoints, Pose
from vr_bridge.lift.answer import LONGEST_STEP, proportioned
from vr_bridge.lift.calibration import Calibration, Calibrator
from vr_bridge.lift.estimator import Estimator
from vr_bridge.lift.footing import Footing, above_floor
from vr_bridge.lift.library import Library, Matcher, load_library
from vr_bridge.lift.limits import T_POSE, humanly
from vr_bridge.lift.refine import Refiner
from vr_bridge.lift.view import Observation, View
from vr_bridge.models.network import Network, shipped

CAMERA_DISTANCE = 3.0  # m; the world's origin is on the floor, this far in front of the camera
_SHORTEST_STEP = 0.001  # s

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
        self._rotations = T_POSE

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
            self._start_afresh()
        said = self._estimator.step(view, dt)
        calibrator = self._calibrator
        upright = float(said.up @ said.world[Joint.UpperChest, :, 1])
        calibrator.step(view.rotation @ said.up, said.camera_height, said.proportions, upright, dt)
        offsets = proportioned(calibrator.proportions)
        world = self._matcher.step(said.world, said.doubt, dt)
        limbs = self._refiner.step(world, skeleton.place(world, said.hips, offsets), view, dt)
        level = calibrator.level @ view.rotation
        world, root = self._footing.step(world, limbs, offsets, said, level, calibrator.camera_height, dt)

        wanted = quaternions_of(world)
        self._rotations = humanly(wanted, self._rotations, dt)
        if (abs(self._rotations) != abs(wanted)).any():
            world = world_of(self._rotations)
        positions = above_floor(skeleton.place(world, root, offsets)) * self._size + (0, 0, CAMERA_DISTANCE)

        seen = view.observation.visibility[_WITNESSES, 0].max(1)
        self._inferred: Bools = seen < np.where(self._inferred, 0.5, 0.3)
        confidence = np.where(self._inferred, 0.45, 1) / (1 + (said.doubt / 0.12) ** 2)
        return Pose(keypoints.time, positions, self._rotations, confidence, self._inferred, self._footing.contacts)

    def _start_afresh(self) -> None:
        self._estimator, self._matcher = Estimator(self._network), Matcher(self._library)
        self._refiner, self._footing = Refiner(), Footing()
        self._inferred = np.zeros(len(Joint), bool)
