"""Who is who among the figures of each frame, and who of them are the dancers."""

from collections.abc import Sequence
from itertools import count

from vr_bridge.detect.figure import Figure
from vr_bridge.detect.person import Person, Sighting
from vr_bridge.errors import BridgeError

MOST_PEOPLE = 8
MEMORY = 30.0  # s for which a dancer who is not seen keeps her identity
_SAME_BODY = 0.13  # m between two figures
_HOLD = 4.0  # s for which nobody at all can take a missing dancer's place
_PROBATION = 0.25  # s that a newcomer is watched before she joins others
_NEW_LOOK = 1.2  # s after which a stranger who stands in for a dancer is taken to be her
_RESTING = 20.0  # s without dancing, after which a dancer may be a bystander after all
_CHALLENGE = 3.0  # s that a more evident person must stay, to take over from such a one
_OPENING = 0.3  # s; whoever is found this soon after her was there all along, and need not wait
_PLAINER = 1.4  # and by how many times more prominent
_MOST_BYSTANDERS = 12


class Roster:
    """Keeps bystanders in mind too, so that none is mistaken for a dancer who has gone."""

    def __init__(self, people: int = 1) -> None:
        if not 1 <= people <= MOST_PEOPLE:
            raise BridgeError(f"The number of people must be from 1 to {MOST_PEOPLE}, not {people}.")
        self.places = people
        self.dancers: list[Person] = []
        self.bystanders: list[Person] = []
        self._identities = count(1)

    def step(self, time: float, figures: Sequence[Figure], hunches: Sequence[Figure] = ()) -> list[Sighting]:
        """Every remembered dancer, seen or not, in the order of their identities.

        One body may be given twice. `hunches` may be no one at all, so they make nobody a dancer at first sight.
        """
        self.dancers = [dancer for dancer in self.dancers if time - dancer.seen < MEMORY]
        self.bystanders = [other for other in self.bystanders if time - other.seen < (MEMORY if other.apart else 1.5)]
        for figure in self._match(time, [*figures, *hunches]):
            self._meet(time, figure)
        if self.bystanders:
            self._cast(time, () if self.dancers else figures)
        return [dancer.sighting(time) for dancer in self.dancers]

    def in_doubt(self, dancer: Person, time: float) -> bool:
        """Whether somebody else could be more evidently the dancer."""
        return time - dancer.moved > _RESTING and dancer.prominence * _PLAINER < 1

    def _match(self, time: float, figures: Sequence[Figure]) -> list[Figure]:
        """Give figures to people, the best fit first. Returns those that are nobody's."""
        offers = []
        for person in self.dancers + self.bystanders:
            # Somebody never seen beside the dancers may be only one of them, misread for a moment.
            handicap = 0.0 if person.identity else 0.5 if person.apart else 10.0
            for figure in figures:
                fit = person.fit(figure)
                if (fit.reachable and fit.colour <= 1) or (fit.in_place and fit.colour < 1.6):
                    offers.append((fit.cost + handicap, person, figure, fit.colour))
        free, served = list(figures), set()
        for _, person, figure, colour in sorted(offers, key=lambda offer: offer[0]):
            if figure in free and person not in served:
                person.see(figure, colour)
                served.add(person)
                free = _others(free, figure)
        strangers = []
        while free:
            strangers.append(free[0])
            free = _others(free, free[0])
        return strangers

    def _meet(self, time: float, figure: Figure) -> None:
        stranger = Person(figure)
        vanished = (dancer for dancer in self.dancers if 0 < time - dancer.seen < 0.3)
        stranger.replaces = next((dancer for dancer in vanished if dancer.figure.gap(figure) < 0.25), None)
        self.bystanders = [stranger, *self.bystanders][:_MOST_BYSTANDERS]

    def _cast(self, time: float, at_once: Sequence[Figure]) -> None:
        present = sorted((p for p in self.bystanders if p.seen == time), key=lambda person: -person.prominence)
        all_here = all(dancer.seen == time for dancer in self.dancers)
        for person in present:
            if person.replaces and (person.replaces.seen > person.arrived + _PROBATION):
                person.replaces = None
            if person.replaces:
                if time - person.arrived > _NEW_LOOK and person.replaces.seen < person.arrived:
                    person.replaces.become(person)
                    self.bystanders.remove(person)
            elif (
                (person.figure in at_once and person.arrived == time) or self._stands_clear(time, person)
            ) and self._make_room(time, person):
                person.identity = next(self._identities)
                self.bystanders.remove(person)
                self.dancers.append(person)
            elif all_here and all(person.figure.gap(dancer.figure) > 0.4 for dancer in self.dancers):
                person.apart = True

    def _stands_clear(self, time: float, person: Person) -> bool:
        """Two people who overlap can be read as a third."""
        near = (dancer for dancer in self.dancers if time - dancer.seen < 1)
        return time - person.arrived >= _PROBATION and all(person.figure.gap(dancer.figure) > 0.3 for dancer in near)

    def _make_room(self, time: float, person: Person) -> bool:
        if len(self.dancers) < self.places:
            return True
        for dancer in sorted(self.dancers, key=lambda dancer: (dancer.seen, dancer.prominence)):
            staying = time - person.resting_since
            gone = time - dancer.seen > _HOLD and staying > 1 and person.prominence > 0.7 * dancer.prominence
            patience = _PROBATION if person.arrived - dancer.arrived < _OPENING else _CHALLENGE
            outdone = staying > patience and person.prominence > _PLAINER * dancer.prominence
            if gone or (outdone and dancer.seen == time and self.in_doubt(dancer, time)):
                self.dancers.remove(dancer)
                return True
        return False


def _others(figures: list[Figure], figure: Figure) -> list[Figure]:
    return [other for other in figures if other is not figure and other.gap(figure) > _SAME_BODY]
