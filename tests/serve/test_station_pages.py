"""The pairing page, the camera page and the pages' link, in a real browser over TLS."""

import cv2
from playwright.sync_api import expect

from vr_bridge.capture.posted import PostedCamera
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.access.lan import Lan
from vr_bridge.serve.feed import LiveFeed
from vr_bridge.serve.listener import listen
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server

NO_DRAWING = "window.requestAnimationFrame = () => 0"
SLOW_CAMERA = """
const [open, asked] = [navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices), []];
navigator.mediaDevices.getUserMedia = (wish) => new Promise((give) => asked.push([wish, give]));
window.tracks = [];
window.allow = async () => {
  for (const [wish, give] of asked) {
    const stream = await open(wish);
    tracks.push(...stream.getTracks());
    give(stream);
  }
};
"""


def test_a_scanned_link_makes_the_fake_camera_feed_the_pipeline(start, browse, fetch, visit, studio, waving, tmp_path):
    film = tmp_path / "camera.y4m"
    planes = cv2.cvtColor(studio.shoot([waving], 0), cv2.COLOR_BGR2YUV_I420).tobytes()
    film.write_bytes(b"YUV4MPEG2 W640 H480 F8:1 Ip A1:1 C420jpeg\n" + (b"FRAME\n" + planes) * 2)
    server = start(feed=LiveFeed(PostedCamera("the phone"), Settings()), lan=True)
    fake = "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"
    page = browse(*fake, f"--use-file-for-fake-video-capture={film}")
    page.goto(fetch(server, "/api/invitations/camera").json["link"])
    page.get_by_role("button", name="Start the camera").click()
    assert page.url == f"https://127.0.0.1:{server.port}/camera"
    expect(page.locator("#state")).to_contain_text("1 dancer in view")
    head = visit(server).until("pose")["positions"][5]
    assert 1.2 < head[1] < 1.8

    fetch(server, f"/api/devices/{fetch(server, '/api/devices').json[0]['id']}", "DELETE")
    expect(page.get_by_label("Short code")).to_be_visible()


def test_stop_switches_the_camera_off_however_many_starts_were_waiting(server, browse):
    page = browse("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
    page.add_init_script(SLOW_CAMERA)
    page.goto(f"http://127.0.0.1:{server.port}/camera")
    for _ in range(3):
        page.locator("#switch").click()
    page.evaluate("allow()")
    expect(page.locator("#lenses option")).not_to_have_count(0)
    page.get_by_role("button", name="Stop").click()
    assert page.evaluate("tracks.map(track => track.readyState)") == ["ended", "ended"]


def test_with_websockets_blocked_a_typed_code_opens_the_stage_which_rejoins(start, browse, fetch, feed, waving):
    page = browse()
    page.add_init_script(NO_DRAWING)
    page.route_web_socket("**/ws*", lambda socket: socket.close())
    with listen(0) as listener, Server(listener, SceneFiles("studio"), lan=Lan(listener.getsockname()[1])) as server:
        page.goto(f"https://127.0.0.1:{server.port}/")
        for code in ("AAAA-AAAA", fetch(server, "/api/invitations/watcher").json["code"]):
            page.get_by_label("Short code").fill(code)
            page.keyboard.press("Enter")
            expect(page.locator("#problem" if code == "AAAA-AAAA" else "#link")).to_contain_text(
                "code is wrong" if code == "AAAA-AAAA" else "Live"
            )
    expect(page.locator("#notices")).to_contain_text("The server was stopped.")

    server = start(port=server.port, lan=True)
    feed.dance(waving)
    expect(page.locator("#link")).to_contain_text("1 dancer")
    feed.gesture("wave")
    expect(page.locator("#command")).to_contain_text("Change view")

    moved = page.evaluate("JSON.parse(localStorage['vr-bridge pairing']).token")
    page.goto(f"https://localhost:{server.port}/pair#t={moved}")  # another address, where the cookie does not go
    expect(page.locator("#link")).to_contain_text("1 dancer")
    assert len(fetch(server, "/api/devices").json) == 1
