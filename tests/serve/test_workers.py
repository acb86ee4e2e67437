import asyncio
import os
import time

import psutil
import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.workers import Workers


def test_work_is_done_elsewhere_and_survives_failure_death_and_cancelling():
    async def day():
        workers = Workers()
        first = await workers.run(os.getpid)
        assert first != os.getpid()
        with pytest.raises(RuntimeError, match="invalid literal"):
            await workers.run(int, "x")
        slow = asyncio.create_task(workers.run(time.sleep, 600))
        await asyncio.sleep(0)
        assert await workers.run(os.getpid) != first  # a long job holds up no other
        slow.cancel()
        await asyncio.wait([slow])
        assert not psutil.pid_exists(first)
        with pytest.raises(BridgeError, match="cut short"):
            await workers.run(os._exit, 1)
        with pytest.raises(BridgeError, match="number of people"):
            await workers.run(Settings, 99)
        workers.close()

    asyncio.run(day())
