"""The routes by which a camera page sends its pictures, and an instructor sees any camera's."""

import asyncio
import math

import cv2
import numpy as np
from starlette.exceptions import HTTPException
from starlette.responses import Response

from vr_bridge import protocol
from vr_bridge.body.landmarks import Landmark
from vr_bridge.capture.posted import MAX_PICTURE_BYTES, PostedCamera
from vr_bridge.errors import BridgeError
from vr_bridge.serve.feed import LiveFeed
from vr_bridge.serve.web.routes import Call, route

PREVIEW = 640  # pixels on the longer side


@route("GET", "/api/cameras", protocol.INSTRUCTORS)
async def _reports(call: Call) -> list[protocol.CameraReport]:
    return [feed.monitor.report(number) for number, feed in enumerate(call.station.sources.feeds)]


@route("GET", "/api/cameras/{number:int}/picture", protocol.INSTRUCTORS)
def _picture(call: Call) -> Response:
    """Nothing is drawn or compressed unless somebody asks."""
    from vr_bridge.pipeline.review import draw_keypoints, draw_label

    feeds, number = call.station.sources.feeds, call.request.path_params["number"]
    if number >= len(feeds) or (newest := feeds[number].monitor.newest) is None:
        raise HTTPException(404, "That camera has no picture.")
    frame, result = newest
    scale = min(PREVIEW / max(frame.size), 1)
    size = max(1, round(frame.size[0] * scale)), max(1, round(frame.size[1] * scale))
    picture = np.asarray(cv2.cvtColor(frame.rgb(size), cv2.COLOR_RGB2BGR), np.uint8)
    for dancer in call.station.sources.numbered(result, number).dancers:
        if dancer.keypoints:
            x, y = draw_keypoints(picture, dancer.keypoints)[Landmark.Nose] - (20, 85)
            corner = int(np.clip(x, 0, size[0] - 60)), int(np.clip(y, 0, size[1] - 50))
            draw_label(picture, str(dancer.id), corner, (48, 40, 36), 1.2)
    return Response(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes(), media_type="image/jpeg")


@route("POST", "/api/frames", {"camera", "instructor"})
async def _frame(call: Call) -> dict[str, int]:
    """A JPEG, with `time` its capture time on the server's clock."""
    try:
        captured = float(call.request.query_params.get("time", math.inf))
    except ValueError as error:
        raise BridgeError("A frame's time must be a number of seconds.") from error
    jpeg = await call.body(MAX_PICTURE_BYTES)
    feed, camera = _place(call)
    await asyncio.to_thread(camera.offer, jpeg, captured)
    return {"dancers": feed.monitor.dancers}


def _place(call: Call) -> tuple[LiveFeed, PostedCamera]:
    """The source that this device had before, or else the one that has been free for longest."""
    feeds = (feed for feed in call.station.sources.feeds if isinstance(feed, LiveFeed))
    places = [(feed, feed.source) for feed in feeds if isinstance(feed.source, PostedCamera)]
    if not places:
        raise HTTPException(409, "The server has a camera already. To use this one, start it with: --source phone")
    device = call.caller.device
    feed, camera = min(places, key=lambda place: (place[1].sender != device, place[1].heard))
    if not camera.claim(device):
        raise HTTPException(409, "Another device is the camera. Stop it, or give the server one more --source phone.")
    return feed, camera


ROUTES = [_reports, _picture, _frame]
