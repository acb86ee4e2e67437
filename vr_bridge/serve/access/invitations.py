"""The links and short codes that let a device pair. They last no longer than the server."""

import hashlib
import hmac
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from vr_bridge.protocol import Role

CODE_LASTS = 600.0  # s
LINK_LASTS = 12 * 3600.0  # s; an instructor's lasts as a code does, and either works only once
ROUNDS = 20_000
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, with no letter that is mistaken for another
_AS_MEANT = str.maketrans("OIL", "011")


@dataclass(frozen=True)
class Ticket:
    role: Role
    text: str
    expires: float
    proof: str = ""  # for an app that has proved the code: that the server knows it too, and has the key that it saw


class Invitations:
    """Any thread may use it."""

    def __init__(self, pin: str, clock: Callable[[], float] = time.time) -> None:
        self._pin, self.clock = pin, clock  # a monotonic clock would stop while the laptop sleeps
        self._links: list[Ticket] = []
        self._codes: list[Ticket] = []
        self._lock = threading.RLock()

    def link(self, role: Role, brief: bool = False) -> Ticket:
        """A `brief` one lasts only as a code does."""
        lasts = CODE_LASTS if brief or role == "instructor" else LINK_LASTS
        with self._lock:
            if not (ticket := self._standing(self._links, role, lasts)):
                self._links.append(ticket := Ticket(role, secrets.token_urlsafe(16), self.clock() + lasts))
            return ticket

    def code(self, role: Role) -> Ticket:
        with self._lock:
            if not (ticket := self._standing(self._codes, role, CODE_LASTS)):
                code = "".join(secrets.choice(_ALPHABET) for _ in range(8))
                self._codes.append(ticket := Ticket(role, code, self.clock() + CODE_LASTS))
            return ticket

    def redeem(self, secret: str = "", code: str = "", proof: str = "", nonce: str = "") -> Ticket | None:
        """The ticket that a link's secret, a code as it was typed, or a code's proof belongs to. A proof is slow."""
        with self._lock:
            codes = list(self._codes) if proof else []
        proofs = {ticket: self._proofs(ticket.text, nonce) for ticket in codes}
        proved = {ticket: both[32:] for ticket, both in proofs.items() if _same(proof, both[:32])}
        with self._lock:
            code = "".join(filter(str.isalnum, code)).upper().translate(_AS_MEANT)
            fits = [ticket for ticket in self._links if _same(secret, ticket.text)]
            fits += [ticket for ticket in self._codes if _same(code, ticket.text) or ticket in proved]
            ticket = next((ticket for ticket in fits if ticket.expires > self.clock()), None)
            if ticket and ticket.role == "instructor":
                self.withdraw("instructor")
            return ticket and replace(ticket, proof=proved.get(ticket, ""))

    def withdraw(self, role: Role) -> None:
        with self._lock:
            for tickets in (self._links, self._codes):
                tickets[:] = [ticket for ticket in tickets if ticket.role != role]

    def _proofs(self, code: str, nonce: str) -> str:
        """The app's `nonce` keeps an impostor from working out every code's proof for his own key beforehand."""
        return hashlib.pbkdf2_hmac("sha256", code.encode(), (self._pin + nonce).encode(), ROUNDS).hex()

    def _standing(self, tickets: list[Ticket], role: Role, lasts: float) -> Ticket | None:
        """One with a tenth of that time left, and no more than all of it. An older one stays good until it expires."""
        tickets[:] = [ticket for ticket in tickets if ticket.expires > self.clock()]
        fitting = (ticket for ticket in tickets if lasts / 10 < ticket.expires - self.clock() <= lasts)
        return next((ticket for ticket in fitting if ticket.role == role), None)


def _same(given: str, known: str) -> bool:
    return hmac.compare_digest(given.encode(), known.encode())
