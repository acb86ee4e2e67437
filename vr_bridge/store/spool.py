"""What a server on a bus must not forget in a kill: unsent letters, its place in each stream, what it passed on.

It is written on the room's loop, before clients or the broker hear of anything, so it is never synced to the disk: it
outlives the process, but not a power cut. Trouble with it is no reason to stop a class, so none is raised.
"""

import sqlite3
import time
from contextlib import closing, suppress
from typing import Any

from vr_bridge.store.home import home
from vr_bridge.store.ids import id_of, new_id

VERSION = 1
_PASSED_ON = 1000  # events that are kept for clients of an earlier run
_TABLES = f"""
PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA user_version = {VERSION};
CREATE TABLE IF NOT EXISTS station (id TEXT);
CREATE TABLE IF NOT EXISTS unsent (name TEXT PRIMARY KEY, about TEXT, data BLOB);
CREATE TABLE IF NOT EXISTS put_off (attempt TEXT PRIMARY KEY, about TEXT, data BLOB);
CREATE INDEX IF NOT EXISTS put_off_by_dancer ON put_off (about);
CREATE TABLE IF NOT EXISTS places (stream TEXT PRIMARY KEY, number INTEGER, date REAL);
CREATE TABLE IF NOT EXISTS passed_on (
    id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT, seq INTEGER, stream TEXT, number INTEGER, date REAL, data BLOB
);
"""


class Spool:
    def __init__(self, class_name: str, station_name: str, run: str) -> None:
        self._run = run
        name = id_of(f"{VERSION} {station_name}", 12)
        path = home() / "spools" / f"{class_name}-{name}.sqlite"
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._database = _open(str(path))
        except (OSError, sqlite3.Error):
            with suppress(OSError):
                path.unlink()
            self._database = _open(":memory:")
        self._do("INSERT INTO station SELECT ? WHERE NOT EXISTS (SELECT 1 FROM station)", new_id())
        self.station: str = next(iter(self._do("SELECT id FROM station")), [run])[0]
        self.passed_on(0, "", 0, None)  # so that this run's clients are known, though nothing else happens in it

    def close(self) -> None:
        self._database.close()

    def unsent(self) -> list[tuple[str, str, bytes]]:
        """Each one's name, whom it is about, and its bytes, in order."""
        return self._do("SELECT name, about, data FROM unsent ORDER BY rowid")

    def keep(self, name: str, about: str, data: bytes) -> None:
        self._do("INSERT INTO unsent VALUES (?, ?, ?)", name, about, data)

    def sent(self, name: str) -> None:
        self._do("DELETE FROM unsent WHERE name = ?", name)

    def put_off(self, attempt: str, about: str, record: bytes) -> None:
        """Another server's attempt, which nobody here needs yet."""
        self._do("REPLACE INTO put_off VALUES (?, ?, ?)", attempt, about, record)

    def put_off_for(self, about: str | None) -> list[bytes]:
        """One dancer's, or with None everybody's."""
        rows = self._do("SELECT data FROM put_off WHERE ? IS NULL OR about = ? ORDER BY rowid", about, about)
        return [record for (record,) in rows]

    def put_off_dancers(self) -> set[str]:
        return {about for (about,) in self._do("SELECT DISTINCT about FROM put_off")}

    def dealt_with(self, attempt: str) -> None:
        self._do("DELETE FROM put_off WHERE attempt = ?", attempt)

    def place(self, stream: str, within: float = 1e12) -> int | None:
        """The number of the last message that was dealt with, if that was `within` so many seconds."""
        both = "SELECT stream, number, date FROM places UNION ALL SELECT stream, number, date FROM passed_on"
        rows = self._do(f"SELECT max(number) FROM ({both}) WHERE stream = ? AND date > ?", stream, time.time() - within)
        return rows[0][0] if rows else None

    def reached(self, stream: str, number: int) -> None:
        self._do("REPLACE INTO places VALUES (?, ?, ?)", stream, number, time.time())

    def passed_on(self, seq: int, stream: str, number: int, data: bytes | None) -> None:
        """That message of the stream went to this run's clients as the event `seq`. This is also a place reached."""
        values = self._run, seq, stream, number, time.time(), data
        self._do("INSERT INTO passed_on VALUES (NULL, ?, ?, ?, ?, ?, ?)", *values)
        self._do("DELETE FROM passed_on WHERE id <= last_insert_rowid() - ?", _PASSED_ON)

    def missed(self, run: str, after: int) -> list[bytes]:
        """What has been passed on since that event of that run, if all of it is remembered."""
        start = "SELECT max(id) FROM passed_on WHERE run = ? AND seq <= ?"
        query = f"SELECT data FROM passed_on WHERE id > ({start}) AND data NOT NULL ORDER BY id"
        return [data for (data,) in self._do(query, run, after)]

    def forget(self, about: str) -> None:
        with suppress(sqlite3.Error):
            _forget(self._database, about)

    def _do(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error:
            return []


def forget_in_all(about: str) -> None:
    """A dancer has been deleted, and the servers of these spools may never be started again."""
    for path in (home() / "spools").glob("*.sqlite"):
        with suppress(sqlite3.Error), closing(_open(str(path))) as database:
            _forget(database, about)


def _forget(database: sqlite3.Connection, about: str) -> None:
    """Events do not all say whose they are, so all that were passed on go too."""
    database.execute("DELETE FROM unsent WHERE about = ?", [about])
    database.execute("DELETE FROM put_off WHERE about = ?", [about])
    database.execute("UPDATE passed_on SET data = NULL")
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _open(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0.5, isolation_level=None)
    try:
        database.executescript(_TABLES)
    except sqlite3.Error:
        database.close()
        raise
    return database
