"""The user's SQLite file, brought up to date when it is opened."""

import sqlite3
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Engine, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError

from platewise.tools.errors import PlatewiseError


@cache
def open_database(path: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool, hide_parameters=True)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    config = Config()
    config.set_main_option("script_location", "platewise.assistant.store:migrations")
    try:
        with FileLock(f"{path}.lock"), engine.begin() as config.attributes["connection"]:
            command.upgrade(config, "head")
    except CommandError as error:
        raise PlatewiseError(f"{path} was written by a newer Platewise. Upgrade to open it.") from error
    except DBAPIError as error:
        raise PlatewiseError(f"{path} can't be opened ({error.orig}). Restore it, or move it away.") from error
    return engine


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # sqlite3's own BEGIN skips DDL, so a killed migration would stay half done
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # a deleted photo is overwritten, not just unlisted
