"""The routes by which a device is invited, pairs, and is revoked."""

import asyncio
import logging

import msgspec
from starlette import status
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.serve.access.gate import credential
from vr_bridge.serve.access.invitations import Ticket
from vr_bridge.serve.access.lan import Lan
from vr_bridge.serve.station import Station
from vr_bridge.serve.stream.connection import Ending
from vr_bridge.serve.web.routes import Call, read_json, respond, route

_log = logging.getLogger(__name__)

REVOKED = Ending(status.WS_1008_POLICY_VIOLATION, "This device's pairing was revoked.")
COOKIE_LASTS = 400 * 24 * 3600  # s; browsers allow no more
LOOK = 0.5  # s between looks for devices that another process has revoked


class _Application(msgspec.Struct):
    secret: str = ""  # of a link
    code: str = ""  # from a browser, which cannot see the certificate
    proof: str = ""  # of a code, from an app
    nonce: str = ""  # the random text that the app has salted its proof with
    token: str = ""  # a credential that a browser brings from the server's former address
    name: str = ""


def _lan(station: Station) -> Lan:
    if station.lan is None:
        raise BridgeError("Only this computer can connect. To invite other devices, start the server with --lan.")
    return station.lan


async def _pair(request: Request) -> Response:
    lan, asked = _lan(request.app.state.station), await read_json(request, _Application)
    token, proof = asked.token or credential(request, lan), ""
    device = lan.devices.holder(token)
    if asked.secret or asked.code or asked.proof:
        ticket = await _redeem(lan, asked, request.scope["client"][0])
        proof = ticket.proof
        if device is None or device.role != ticket.role:  # scanning twice does not make two devices
            device, token = await asyncio.to_thread(lan.devices.admit, asked.name, ticket.role)
            _log.info("%s was paired as %s, with the id %s.", device.name, device.role, device.id)
    elif device is None:
        raise HTTPException(403, "That pairing has been revoked. Scan the QR code again.")
    pairing = protocol.Pairing(token, device.id, device.role, lan.certificate.pin, lan.hosts(), lan.public_port, proof)
    response = respond(pairing)
    response.set_cookie(lan.cookie, token, COOKIE_LASTS, secure=True, httponly=True, samesite="strict")
    return response


async def _redeem(lan: Lan, asked: _Application, address: str) -> Ticket:
    """Links are too long to guess, so no guesser of codes can lock them out."""
    if asked.secret:
        if ticket := lan.invitations.redeem(secret=asked.secret):
            return ticket
        raise HTTPException(403, "That QR code is out of date. Scan the one that the server shows now.")
    tries = [lan.wrong_codes.of(address), lan.all_wrong_codes]
    if not all(limit.spend() for limit in tries):
        _log.warning("Too many wrong pairing codes are coming from %s.", address)
        raise HTTPException(429, "Too many wrong codes. Wait a minute, or scan the QR code.", {"Retry-After": "60"})
    if ticket := await asyncio.to_thread(lan.invitations.redeem, code=asked.code, proof=asked.proof, nonce=asked.nonce):
        for limit in tries:
            limit.spend(-1)
        return ticket
    raise HTTPException(403, "That code is wrong, or has expired. Get a new one from the desk, or: vr-bridge pair")


def _role(call: Call) -> protocol.Role:
    for role in protocol.EVERYONE:
        if role == call.request.path_params["role"]:
            return role
    raise HTTPException(404, f"The roles are: {', '.join(sorted(protocol.EVERYONE))}.")


@route("GET", "/api/invitations/{role}", protocol.INSTRUCTORS)
async def _invite(call: Call) -> protocol.Invitation:
    return _lan(call.station).invitation(_role(call))


@route("DELETE", "/api/invitations/{role}", protocol.INSTRUCTORS)
async def _withdraw(call: Call) -> None:
    _lan(call.station).invitations.withdraw(_role(call))


@route("GET", "/api/devices", protocol.INSTRUCTORS)
async def _devices(call: Call) -> list[protocol.PairedDevice]:
    here = {connection.caller.paired for connection in call.station.clients.connections}
    paired = call.station.lan.devices.all if call.station.lan else []
    return [protocol.PairedDevice(each.id, each.name, each.role, each.paired, each.id in here) for each in paired]


@route("DELETE", "/api/devices/{id}", protocol.INSTRUCTORS)
async def _revoke(call: Call) -> None:
    await asyncio.to_thread(_lan(call.station).devices.revoke, call.request.path_params["id"])
    _show_out(call.station)


async def keep_devices(station: Station) -> None:
    """A service: a device that is revoked from the command line leaves too."""
    while True:
        _show_out(station)
        await asyncio.sleep(LOOK)
        try:
            await asyncio.to_thread(_lan(station).devices.refresh)
        except BridgeError as error:
            _log.warning("%s", error)


def _show_out(station: Station) -> None:
    """Each invitation that a revoked device may have seen is withdrawn, or it could pair again at once."""
    lan = _lan(station)
    for device in lan.devices.take_revoked():
        for role in protocol.EVERYONE if device.role == "instructor" else [device.role]:
            lan.invitations.withdraw(role)
        _log.info("%s (%s) was revoked.", device.name, device.id)
        for connection in station.clients.of(device.id):
            connection.end(REVOKED)


ROUTES = [Route("/api/pair", _pair, methods=["POST"]), _invite, _withdraw, _devices, _revoke]
