"""Who is who among the figures of each frame, and who of them are the dancers."""

import math
from collections.abc import Sequence
from itertools import count

from vr_bridge.detect.figure import Figure
from vr_bridge.detect.person import NEW_LOOK, Person, Sighting
from vr_bridge.errors import BridgeError

MOST_PEOPLE = 8
MEMORY = 30.0  # s for which a dancer who is not seen keeps her identity
_HOLD = 4.0  # s for which nobody at all can take a missing dancer's place
_PROBATION = 0.25  # s for which a newcomer must be seen in every frame; a tree can pass for a person in one or two
_GLIMPSE = 0.7  # s; a dancer who was seen for less in all may have been a misreading
_RESTING = 20.0  # s without dancing, after which a dancer may be a bystander after all
_CHALLENGE = 3.0  # s for which a more evident person must stay, to take over from such a one
_PLAINER = 1.4  # and by how many times more prominent
_SAME_BODY = 0.13  # m between two figures
_MOST_BYSTANDERS = 12


class Roster:
    """Keeps bystanders in mind too, so that none is mistaken for a dancer who has gone."""

    def __init__(self, people: int = 1) -> None:
        if not 1 <= people <= MOST_PEOPLE:
            raise BridgeError(f"The number of people must be from 1 to {MOST_PEOPLE}, not {people}.")
        self.places = people
        self.dancers: list[Person] = []
        self.bystanders: list[Person] = []
        self.time = -math.inf  # of the last frame
        self._identities = count(1)

    def step(self, time: float, figures: Sequence[Figure], hunches: Sequence[Figure] = ()) -> list[Sighting]:
        """Every remembered dancer, seen or not, in the order of their identities. One body may be given twice.

        Whoever is among the `figures` of the very first frame needs no probation. `hunches` always do.
        """
        self.dancers = [dancer for dancer in self.dancers if self.time - dancer.seen < MEMORY]
        self.bystanders = [p for p in self.bystanders if self.time - p.seen < (MEMORY if p.apart else 1.5)]
        before = {dancer: dancer.seen for dancer in self.dancers}
        for figure in self._match([*figures, *hunches]):
            self._meet(time, figure)
        if self.bystanders:
            self._cast(time, figures if self.time == -math.inf else ())
        self.time = time
        return [dancer.sighting(time, self._is_confusable(dancer, before.get(dancer, time))) for dancer in self.dancers]

    def _is_confusable(self, dancer: Person, since: float) -> bool:
        others = [
            other for other in self.dancers + self.bystanders if other is not dancer and (other.identity or other.apart)
        ]
        return dancer.seen == self.time and any(dancer.could_be(other, self.time, since) for other in others)

    def in_doubt(self, dancer: Person) -> bool:
        """Whether somebody else could be more evidently the dancer."""
        return self.time - dancer.moved > _RESTING and dancer.prominence * _PLAINER < 1

    def _match(self, figures: Sequence[Figure]) -> list[Figure]:
        """Give figures to people, the best fit first. Returns those that are nobody's."""
        offers = []
        for person in self.dancers + self.bystanders:
            handicap = 0.0 if person.identity else 0.5 if self._is_distinct(person) else 10.0
            for figure in figures:
                if fit := person.fit(figure):
                    offers.append((fit.cost + handicap, person, figure, fit.doubt))
        free, served = list(figures), set()
        for _, person, figure, doubt in sorted(offers, key=lambda offer: offer[0]):
            if figure in free and person not in served:
                person.see(figure, doubt, unbroken=person.seen == self.time)
                served.add(person)
                free = _others(free, figure)
        strangers = []
        while free:
            strangers.append(free[0])
            free = _others(free, free[0])
        return strangers

    def _is_distinct(self, person: Person) -> bool:
        """A bystander who is not may be only one of the dancers, misread for a moment or shown after a cut.

        Size counts only with a picture. Another detector lists everybody, so a real bystander is soon seen apart.
        """
        other_size = person.watched > 0.1 and not any(dancer.has_size(person.scale) for dancer in self.dancers)
        return person.apart or (other_size and person.figure.reading is not None)

    def _meet(self, time: float, figure: Figure) -> None:
        stranger = Person(figure)
        vanished = (dancer for dancer in self.dancers if 0 < time - dancer.seen < 1)
        stranger.replaces = next((dancer for dancer in vanished if dancer.is_like(figure)), None)
        self.bystanders = [stranger, *self.bystanders][:_MOST_BYSTANDERS]

    def _cast(self, time: float, at_once: Sequence[Figure]) -> None:
        present = sorted((p for p in self.bystanders if p.seen == time), key=lambda person: -person.prominence)
        all_here = bool(self.dancers) and all(dancer.seen == time for dancer in self.dancers)
        for person in present:
            if person.replaces and person.stands_in:
                if time - person.arrived > NEW_LOOK:
                    person.replaces.become(person)
                    self.bystanders.remove(person)
            elif not self._consider(time, person, person.figure in at_once) and all_here:
                person.apart |= all(person.figure.gap(other.figure) > 0.4 for other in self.dancers)

    def _consider(self, time: float, person: Person, at_once: bool) -> bool:
        """Make a dancer of her if there is a place, and she has proved to be real."""
        leaving = next((d for d in sorted(self.dancers, key=_claim) if self._yields(time, d, person)), None)
        # Two people who overlap can be read as a third.
        near = (dancer for dancer in self.dancers if dancer is not leaving and time - dancer.seen < 1)
        clear = all(person.figure.gap(dancer.figure) > 0.3 for dancer in near)
        if self.dancers and (reading := person.figure.reading):  # the first look tries many squares, and some mislead
            at_once &= clear and reading.presence > 0.99
        full = len(self.dancers) == self.places
        person.wanted = (clear or at_once) and (leaving is not None or not full)
        if not person.wanted or (person.streak < _PROBATION and not at_once):
            return False
        if leaving and (full or (leaving.watched < _GLIMPSE and leaving.seen < time)):
            self.dancers.remove(leaving)
            leaving.identity = None
        person.identity = next(self._identities)
        self.bystanders.remove(person)
        self.dancers.append(person)
        return True

    def _yields(self, time: float, dancer: Person, person: Person) -> bool:
        staying = time - person.resting_since
        if dancer.seen < time:
            gone = time - dancer.seen > _HOLD and staying > 1 and person.prominence > 0.7 * dancer.prominence
            return gone or (dancer.watched < _GLIMPSE and not person.apart)
        there_all_along = person.arrived - dancer.arrived < 0.3
        plainer = self.in_doubt(dancer) and person.prominence > _PLAINER * dancer.prominence
        return plainer and (staying > _CHALLENGE or there_all_along)


def _claim(dancer: Person) -> tuple[float, float]:
    return dancer.seen, dancer.prominence


def _others(figures: list[Figure], figure: Figure) -> list[Figure]:
    return [other for other in figures if other is not figure and other.gap(figure) > _SAME_BODY]
