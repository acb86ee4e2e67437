"""Who a body is, over all the time that it has been followed."""

import math

from vr_bridge.room.register import guest

SECOND_THOUGHTS = 30.0  # s in which a name that is taken back was a slip, and never hers
_SETTLING = 1.0  # s; confusions that are closer together than this are one


class IdentityHistory:
    """Each confusion, and each change of name, starts a new stretch, which belongs to whoever is then confirmed in it.

    An attempt is filed only if every stretch that it touches belongs to the same dancer.
    """

    def __init__(self) -> None:
        self.person = ""  # the id of whom she is taken for
        self.device = ""
        self.doubtful = False
        self._owners = [""]
        self._guesses = [""]
        self._confused_at: float | None = None
        self._named = -math.inf, 0, ""  # when the instructor last gave a name, to which stretch, and which

    @property
    def stretch(self) -> int:
        return len(self._owners) - 1

    def filing(self, first: int, last: int) -> tuple[str, str]:
        """Under whom an attempt over these stretches is filed; or, if under nobody, whose it most likely is."""
        owners = self._owners[first : last + 1]
        if len(set(owners)) == 1 and owners[0]:
            return owners[0], ""
        return "", next(filter(None, [*owners, *self._guesses[first : last + 1]]), "")

    def confuse(self, now: float) -> None:
        """She may have been exchanged with somebody."""
        if self._confused_at is None or now - self._confused_at > _SETTLING:
            self._begin("")
        self._confused_at, self.doubtful = now, bool(self.person)

    def confirm(self, person: str) -> None:
        """With nobody, the name is taken away from now on."""
        if (owner := self._owners[-1]) in ("", person) or (person and owner == guest(self.device).id):
            self._owners[-1] = person
        else:
            self._begin(person)
        self.person, self.doubtful, self._confused_at = person, False, None
        self._guesses[-1] = person

    def name(self, person: str, now: float) -> None:
        """As `confirm`, on the instructor's word, which she can still correct for a moment."""
        if now - self._named[0] < SECOND_THOUGHTS and self._named[1:] == (self.stretch, self._owners[-1]):
            self._owners[-1] = ""
        new = self._owners[-1] != person
        self.confirm(person)
        self._named = now if new else -math.inf, self.stretch, person

    def disown(self) -> None:
        """She never was whom she has been taken for."""
        self._owners[-1] = ""
        self.confirm("")

    def succeed(self, old: str, new: str) -> None:
        """A dancer has been renamed or, with no `new` id, deleted."""
        self._owners, self._guesses = (
            [new if each == old else each for each in ids] for ids in (self._owners, self._guesses)
        )
        if self.person == old:
            self.person, self.doubtful = new, self.doubtful and bool(new)

    def _begin(self, owner: str) -> None:
        self._owners.append(owner)
        self._guesses.append(self.person)
