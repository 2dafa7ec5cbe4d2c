"""Try a warehouse on a server, in a schema of the doctor's own. The writers' lock is not taken."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from airdata_platform.doctor.lake import remove_below
from airdata_platform.doctor.runner import Plan
from airdata_platform.doctor.server_rights import SCHEMAS, check_names, check_rights, existing_schemas
from airdata_platform.doctor.trial_home import home_on_the_lake, trial_home, trial_name
from airdata_platform.doctor.trial_table import copy_row, read_row, stage_row, staged_folder, trial_table
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.manifest import dbt_environment
from airdata_platform.sources.checks import Check, NotTried
from airdata_platform.warehouse.base import QueryError
from airdata_platform.warehouse.server import ServerSession, ServerWarehouse


class _ServerTrial:
    """The checks of a server. Each has a session of its own, so one that hangs or is cut off holds up no other."""

    def __init__(self, home: Home, warehouse: ServerWarehouse, seconds: float) -> None:
        self._home, self._warehouse, self._seconds = home, warehouse, seconds
        self.name = trial_name()
        self._table = trial_table(self.name, self.name)
        self._to_drop: set[str] = set()
        """The trial tables outside the trial schema."""
        self._has_staged = False

    def login(self) -> str:
        with self._warehouse.session() as session:
            try:
                session.schemas()
            except QueryError as error:
                # Snowflake lets a user in even if the database or the virtual warehouse is not theirs to use.
                raise AirdataError(
                    f"The login works, but a query does not: {str(error).rstrip('.')}. Check that the user may use "
                    "the database in AIRDATA_WAREHOUSE and, on Snowflake, the warehouse and role after its `?`."
                ) from None
        return f"Logged in to {self._warehouse.location}."

    def dbt_login(self) -> str:
        """Let dbt log in. It has its own settings for the connection, and on Redshift its own driver."""
        command = [sys.executable, "-P", "-W", "ignore", "-m", "dbt.cli.main", "debug", "--connection"]
        command += ["--no-use-colors", "--log-level-file", "none", "--log-path", str(self._home.path)]
        try:
            done = subprocess.run(
                command,
                env=dbt_environment(self._warehouse, self._home.path),
                capture_output=True,
                text=True,
                check=False,
                timeout=self._seconds,
            )
        except subprocess.TimeoutExpired:
            raise AirdataError("dbt did not log in in time. Allow more with --timeout.") from None
        if done.returncode:
            said = " ".join((done.stdout + done.stderr).rpartition("failed:")[2].split())
            raise AirdataError(f"dbt cannot log in, although airdata can. It said: {said[-600:]}")
        return "dbt can log in too."

    def rights(self) -> str:
        with self._warehouse.session() as session:
            return check_rights(session, self.name, self._to_drop)

    def names(self) -> str:
        with self._warehouse.session() as session:
            return check_names(session)

    def create(self) -> str:
        with self._warehouse.session() as session:
            try:
                session.execute(f"create schema {session.prefix}{self.name}")
            except QueryError as refusal:
                self._check_schemas_are_made(session, refusal)
                self._table = replace(self._table, schema="landing")
                self._to_drop.add(session.name(self._table))
            session.create(self._table)
        if self._table.schema == self.name:
            return "A trial schema and table were created."
        return "The user may not create schemas, but airdata's are all there. A trial table was created."

    def _check_schemas_are_made(self, session: ServerSession, refusal: QueryError) -> None:
        """Raise unless all of airdata's schemas exist, in which case a user who may not create any can still load."""
        existing = existing_schemas(session)
        if missing := [session.prefix + schema for schema in SCHEMAS if session.prefix + schema not in existing]:
            raise AirdataError(
                f"No schema can be created: {str(refusal).rstrip('.')}. Let the user create schemas in the database "
                f"{self._warehouse.address.database}, or create these with the user as owner: {', '.join(missing)}."
            )

    def copy(self) -> str:
        self._warehouse.check_settings()
        self._home.lake.sizes(staged_folder(self._table))  # If the lake does not answer, it has nothing to clean up.
        self._has_staged = True
        staged = stage_row(self._home, self._table)
        with self._warehouse.session() as session:
            return copy_row(session, self._table, staged)

    def read(self) -> str:
        with self._warehouse.session() as session:
            session.read_only = True
            return read_row(session, self._table)

    def reader_role(self) -> str:
        if not (role := self._home.settings.reader_role):
            raise NotTried("AIRDATA_READER_ROLE is not set.")
        if self._table.schema != self.name:
            raise NotTried("Without a trial schema, a grant would change the rights to one of yours.")
        with self._warehouse.session() as session:
            try:
                session.grant(role, [session.prefix + self.name], {session.name(self._table): "table"})
            except QueryError as error:
                raise AirdataError(
                    f"{role} cannot be given rights: {str(error).rstrip('.')}. "
                    "Create that role, or correct AIRDATA_READER_ROLE."
                ) from None
        return f"{role} was given the right to read the trial table."

    def clean_up(self) -> None:
        try:
            with self._warehouse.session() as session:
                for table in sorted(self._to_drop):
                    session.execute(f"drop table if exists {table}")
                if session.prefix + self.name in session.schemas():
                    session.execute(f"drop schema {session.prefix}{self.name} cascade")
        finally:
            if self._has_staged:
                remove_below(self._home.lake, staged_folder(self._table))


def _server_of(home: Home) -> ServerWarehouse:
    assert isinstance(home.warehouse, ServerWarehouse)
    return home.warehouse


@contextmanager
def server_plan(home: Home, seconds: float) -> Iterator[Plan]:
    # Redshift reads the lake itself. The others get their rows from this machine, so a faulty lake need not hide them.
    with home_on_the_lake(home) if home.warehouse.adapter == "redshift" else trial_home(home) as opened:
        trial = _ServerTrial(opened, _server_of(opened), seconds)
        checks = [
            Check("login", trial.login),
            Check("dbt", trial.dbt_login, needs="login", writes=True),
            Check("rights", trial.rights, needs="login", writes=True),
            Check("names", trial.names, needs="login"),
            Check("create", trial.create, needs="login", writes=True),
            Check("copy", trial.copy, needs="create", writes=True),
            Check("read", trial.read, needs="copy"),
            Check("reader role", trial.reader_role, needs="create", writes=True),
        ]
        yield Plan(checks, trial.clean_up, f"the schema, table or folder in the lake whose name ends in {trial.name}")
