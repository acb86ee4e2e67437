"""Paired devices."""

import io
import sys
import time
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import msgspec
from typer import Argument, BadParameter, Option, Typer

from vr_bridge import protocol
from vr_bridge.cli import options
from vr_bridge.cli.terminal import program, remark, show, show_json
from vr_bridge.errors import BridgeError

if TYPE_CHECKING:
    from vr_bridge.serve.server import Server

commands = Typer()

_LOOK = 2.0  # s between looks at the address
_PURPOSES = {"dancer": "dance", "camera": "be the camera", "watcher": "watch", "instructor": "open the desk"}


class _Role(StrEnum):
    dancer = "dancer"
    camera = "camera"
    watcher = "watcher"
    instructor = "instructor"


@commands.command()
def pair(
    role: Annotated[_Role, Argument(metavar="ROLE", help="dancer, camera, watcher or instructor.")] = _Role.dancer,
    app: Annotated[bool, Option("--app", help="Make the QR code open a Unity app, and not the browser.")] = False,
    port: Annotated[
        int, Option("--port", min=1, max=65535, metavar="N", help="The running server's.")
    ] = protocol.DEFAULT_PORT,
    json: options.Json = False,
) -> None:
    """Show a QR code and a short code that pair a device with the running server."""
    import http.client

    server = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        server.request("GET", f"/api/invitations/{role}")
        answer = server.getresponse()
        if answer.status == 400:
            raise BridgeError(answer.read().decode())
        invitation = msgspec.json.decode(answer.read(), type=protocol.Invitation)
    except (OSError, http.client.HTTPException, msgspec.DecodeError) as error:
        raise BridgeError(f"No vr-bridge server answers on port {port}. Start one: vr-bridge serve --lan") from error
    finally:
        server.close()
    if app:
        invitation = msgspec.structs.replace(invitation, link=invitation.link.replace("https", "vrbridge", 1))
    if json:
        show_json(
            role=invitation.role, link=invitation.link, code=invitation.code, code_seconds=invitation.code_seconds
        )
    else:
        show_invitation(invitation)


@commands.command()
def devices(json: options.Json = False) -> None:
    """List the paired devices."""
    from vr_bridge.store.pairing import Devices

    for device in (paired := Devices().all):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(device.paired))
        if json:
            show_json(id=device.id, role=device.role, paired=device.paired, name=device.name)
        else:
            show(f"{device.id}  {device.role:10}  {when}  {device.name}")
    if not paired:
        remark(f"No device is paired. Pair one with: {program()} serve --lan")


@commands.command()
def revoke(
    ids: Annotated[list[str] | None, Argument(metavar="ID", help="As 'devices' lists them.")] = None,
    everyone: Annotated[bool, Option("--all", help="Revoke every device.")] = False,
) -> None:
    """Take paired devices' credentials away. A running server disconnects them."""
    from vr_bridge.store.pairing import Devices

    if bool(ids) == everyone:
        raise BadParameter("Give either the ids that 'vr-bridge devices' lists, or --all.")
    paired = Devices()
    paired.revoke(*ids or [device.id for device in paired.all])
    for device in paired.take_revoked():
        show(f"Revoked {device.name} ({device.role}).")


class Noticeboard:
    """Shows a server's invitations, and again whenever one is withdrawn or expires, or the address changes.

    Output that is not a terminal may be a log. It gets one invitation for each address, which is soon worthless.
    """

    def __init__(self, server: "Server") -> None:
        from vr_bridge.capture.posted import PostedCamera
        from vr_bridge.serve.access.network import adapters

        self._lan = lan = server.station.lan
        filmed = any(isinstance(getattr(feed, "source", None), PostedCamera) for feed in server.station.sources.feeds)
        roles: list[protocol.Role] = ["camera", "dancer"] if filmed else ["dancer"]
        self._shown, self._due = dict.fromkeys(roles, ""), 0.0
        self.page = server.url + (f"#invite={roles[0]}" if lan else "")  # the stage, with the first QR code on it
        if filmed:
            show(f"Camera: {server.url}camera" + " (for another device's camera, add --lan)" * (lan is None))
        if lan and lan.self_signed:
            show("Each browser warns once about the certificate that this computer made. Choose to go on.")
            show(f"Its SHA-256 fingerprint starts {lan.certificate.fingerprint[:23]}.")
        if lan and not adapters():
            remark("This computer is on no network. Join the phone's Wi-Fi, and a new code will appear.")

    def refresh(self) -> None:
        if self._lan and time.monotonic() >= self._due:
            self._due = time.monotonic() + _LOOK
            logged = not sys.stdout.isatty()
            for role, shown in self._shown.items():
                if (news := self._lan.url() if logged else self._lan.link(role)) != shown:
                    self._shown[role] = news
                    show_invitation(self._lan.invitation(role, brief=logged))
                    show(f"For a new {'link or ' * logged}code: {program()} pair {role}")


def show_invitation(invitation: protocol.Invitation) -> None:
    import segno

    show(f"\nScan this to {_PURPOSES[invitation.role]}:")
    picture = io.StringIO()
    segno.make_qr(invitation.link).terminal(picture, border=2, compact=True)
    for line in picture.getvalue().splitlines():  # the blocks are the light squares, whatever the terminal's colours
        print(f"\x1b[97;40m{line}\x1b[0m" if sys.stdout.isatty() else line)
    show(invitation.link)
    minutes = round(invitation.code_seconds / 60)
    page = invitation.link.partition("#")[0]
    where = f"open {page} and enter" if page.startswith("https") else "enter in the app"
    show(f"Or {where} {invitation.code} within {minutes} min.")
