"""The studio's own moves, kept in step with their file."""

import asyncio
import logging
from pathlib import Path

from vr_bridge.coach.moves import read_moves
from vr_bridge.errors import BridgeError
from vr_bridge.serve.feed import LiveFeed
from vr_bridge.serve.station import Service, Station
from vr_bridge.store.files import stamps
from vr_bridge.store.models import moves_path

_log = logging.getLogger(__name__)

LOOK = 1.0  # s between looks at the file


def naming_moves(given: Path | None) -> Service:
    """A service that has the cameras name the moves in a file, or with None in the user's own, once there is one.

    A mistake in a file that was given raises `BridgeError` at once. Later ones are logged, and the old moves stay.
    """
    path = given or moves_path()
    if given:
        read_moves(given)

    async def follow(station: Station) -> None:
        known: object = []
        while True:
            if (now := stamps(path)) != known:
                known = now
                try:
                    moves = await asyncio.to_thread(read_moves, path) if now else None
                    for feed in station.sources.feeds:
                        if isinstance(feed, LiveFeed):
                            feed.moves = moves
                except BridgeError as error:
                    _log.warning("%s", error)
            await asyncio.sleep(LOOK)

    return follow
