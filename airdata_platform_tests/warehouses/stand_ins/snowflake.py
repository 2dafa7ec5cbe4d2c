"""fakesnow's server, which runs Snowflake's SQL on DuckDB, with a login check and the few things that it lacks."""

import asyncio
import gzip
import json
import re
import socket
import threading
import uuid
from collections import Counter, defaultdict
from contextlib import contextmanager
from importlib import import_module
from unittest.mock import patch

import jwt
import pyarrow as pa
import sqlglot
import uvicorn
from cryptography.hazmat.primitives.asymmetric import rsa
from fakesnow import arrow, transforms
from fakesnow.cursor import FakeSnowflakeCursor
from sqlglot import exp
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from airdata_platform.warehouse.duckdb import DuckDBSession
from airdata_platform_tests.waits import wait_for
from airdata_platform_tests.warehouses.servers import PASSWORD, SECRET_PART
from airdata_platform_tests.warehouses.stand_ins.faults import Faults

# The package has a function of the same name.
fake = import_module("fakesnow.server")
TOKEN = f"token-{SECRET_PART}"
"""A programmatic access token, which is sent in place of a password. The user's real password is refused."""
_STRING = r"(?:'(?:[^'\\]|\\.)*'|\$\$[^$]*\$\$)"
_NOT_CODE = re.compile(rf"{_STRING}|--[^\n]*|/\*.*?\*/", re.DOTALL)
_CTE = re.compile(r"(?:\bwith|\)\s*,)\s*(\w+)\s+as\s*\(", re.IGNORECASE)
_TEMPORARY = re.compile(r"create or replace\s+temporary\s+(table|view)\s+(\S+)")


def _refusal(code, message):
    return JSONResponse({"data": {"errorCode": code}, "code": code, "message": message, "success": False})


async def _document(request):
    body = await request.body()
    return json.loads(gzip.decompress(body) if request.headers.get("Content-Encoding") == "gzip" else body)


def _what_snowflake_refuses(sql):
    """The answer of an account with a large database to a statement that fakesnow would run, if it is an error."""
    for view in re.finditer(r"\bfrom information_schema\.(tables|views|columns)", sql, re.IGNORECASE):
        # Only a comparison of the bare column keeps Snowflake from listing the whole database first.
        if not re.match(r"\s+where table_schema (=|in) \(?'", sql[view.end() :]):
            return _refusal("090030", "Information schema query returned too much data.")
    names = Counter(name.lower() for name in _CTE.findall(_NOT_CODE.sub(" ", sql)))
    if repeated := [name for name, count in names.items() if count > 1]:
        return _refusal("001003", f"SQL compilation error: the CTE {repeated[0]} is taken for a recursive one.")
    return None


def _merge_from_source(sql):
    """Snowflake takes a bare column in a MERGE's VALUES for the source's."""
    merge = sqlglot.parse_one(sql, read="snowflake")
    for insert in merge.find_all(exp.Insert):
        for column in insert.expression.find_all(exp.Column):
            column.set("table", column.args.get("table") or exp.to_identifier(merge.args["using"].alias))
    return merge.sql("duckdb")


def _comment_statements(sql):
    """DuckDB's statements for one of Snowflake's that sets comments."""
    flags = re.IGNORECASE | re.DOTALL
    # dbt ends each statement with a comment that names its model.
    sql = re.sub(r'/\* \{"app": "dbt".*?\*/', "", sql).strip().removesuffix(";").strip()
    column = rf'("\w+") comment ({_STRING})'
    if table := re.fullmatch(rf"comment on ((?:table|view) \S+) is ({_STRING})", sql, flags):
        comments = [table.groups()]
    elif columns := re.fullmatch(rf"alter\s+(?:table|view) (\S+) alter(?:\s+{column}\s*(?:,|$))+", sql, flags):
        pairs = re.findall(column, sql, flags)
        comments = [(f"column {columns[1]}.{name}", text) for name, text in pairs]
    else:
        return []
    return [f"comment on {on} is {sqlglot.transpile(text, 'snowflake', 'duckdb')[0]}" for on, text in comments]


def _keeping_nulls(timestamps, convert=arrow.timestamp_to_sf_struct):
    """fakesnow sends a null timestamp as 1970."""
    parts = convert(timestamps)
    return pa.StructArray.from_arrays(parts.flatten(), fields=list(parts.type), mask=parts.field(0).is_null())


class _Rewritten:
    """A statement that is copied only after a rewrite has changed it. fakesnow copies it for each of its 75."""

    def __init__(self, statement):
        self.statement = statement.copy()

    def transform(self, rewrite, **options):
        has_changed = False

        def noting_changes(node):
            nonlocal has_changed
            new = rewrite(node, **options)
            has_changed |= new is not node
            return new

        statement = self.statement.transform(noting_changes, copy=False)
        self.statement = statement.copy() if has_changed else statement
        return self


def _with_few_copies(cursor, statement, params, rewrite=FakeSnowflakeCursor._transform):
    return rewrite(cursor, _Rewritten(statement), params).statement


class Snowflake:
    def __init__(self):
        self.faults, self.key = Faults(), rsa.generate_private_key(65537, 2048)
        self._temporary, self.last_account = defaultdict(list), None
        self._tags, self.running = {}, {}
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = self.listener.getsockname()[1]
        own = [
            Route("/session/v1/login-request", self._login, methods=["POST"]),
            Route("/queries/v1/query-request", self._query, methods=["POST"]),
            Route("/session", self._logout, methods=["POST"]),
        ]
        app = Starlette(routes=own + fake.routes)
        self.server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off"))

    async def _login(self, request):
        login = (await _document(request))["data"]
        self.last_account = login["ACCOUNT_NAME"]
        if login.get("AUTHENTICATOR") == "SNOWFLAKE_JWT":
            try:
                jwt.decode(login["TOKEN"], self.key.public_key(), ["RS256"])
            except jwt.InvalidTokenError:
                return _refusal("390144", "JWT token is invalid.")
        elif login.get("PASSWORD") == PASSWORD:
            return _refusal("390197", "Multi-factor authentication is required for this account.")
        elif login.get("PASSWORD") != TOKEN:
            return _refusal("390100", "Incorrect username or password was specified.")
        answer = json.loads((await fake.login_request(request)).body)
        self._tags[answer["data"]["token"]] = login["SESSION_PARAMETERS"].get("QUERY_TAG")
        # Without one, the driver never logs out, and an open transaction would stay open.
        answer["data"]["masterToken"] = answer["data"]["token"]
        return JSONResponse(answer)

    async def _logout(self, request):
        if request.query_params.get("delete") and (session := fake.sessions.get(fake.to_token(request))):
            self._end(session)
        return await fake.session(request)

    async def _query(self, request):
        document, token = await _document(request), fake.to_token(request)
        sql, fault = document["sqlText"], self.faults.meet(document["sqlText"])
        if fault == "drop":
            self._end(fake.sessions.pop(token))
        if token not in fake.sessions:
            return _refusal("390111", "Session no longer exists.")
        if fault == "run on":
            return await self._run_until_cancelled(token)
        if fault:
            return _refusal("100000", fault)
        if refusal := _what_snowflake_refuses(sql):
            return refusal
        document["sqlText"] = self._adapted(sql, fake.sessions[token])
        body = json.dumps(document).encode()
        request._body = gzip.compress(body, 1) if request.headers.get("Content-Encoding") == "gzip" else body
        answer = await fake.query_request(request)
        # A driver would retry fakesnow's own failure until its time is up.
        return _refusal("000603", answer.body.decode()) if answer.status_code == 500 else answer

    async def _run_until_cancelled(self, token):
        """A statement that outlives its client."""
        query_id = str(uuid.uuid4())
        self.running[query_id] = self._tags[token]
        while query_id in self.running:
            await asyncio.sleep(0.05)
        return _refusal("000604", "SQL execution canceled")

    def _adapted(self, sql, session):
        if "information_schema.query_history_by_user(" in sql:
            tagged = [query_id for query_id, tag in self.running.items() if f"query_tag = '{tag}'" in sql]
            return " union all ".join(f"select '{query_id}'" for query_id in tagged) or "select 1 where false"
        if cancelled := re.fullmatch(r"select system\$cancel_query\('(.*)'\)", sql):
            del self.running[cancelled[1]]
            return "select 1"
        if path := re.fullmatch(r"alter session set search_path = '(.*)'", sql):
            session._duck_conn.execute("set search_path = ?", [path[1].replace(" ", "")])
            return "select 1"
        if re.match(r"\s*(create|drop|alter table)\b", sql, re.IGNORECASE):
            # On Snowflake, DDL commits the open transaction.
            session.commit()
        if statements := _comment_statements(sql):
            # As DuckDB's own comments, since fakesnow forgets those on columns and fails on an apostrophe.
            session._duck_conn.execute("; ".join(statements))
            return "select 1"
        if listed := re.search(r"null, comment from information_schema\.tables\s+where table_schema (in .*)", sql):
            own = DuckDBSession.comments_query
            session._duck_conn.execute(
                "create or replace view _fs_global.main.comments as "
                f"select lower(a) as a, lower(b) as b, lower(c) as c, d from ({own}) as comments (a, b, c, d)"
            )
            return f"select * from _fs_global.main.comments where upper(a) {listed[1]}"
        if sql.startswith("grant "):
            return "select 1"
        if re.match(r"\s*merge\b", sql, re.IGNORECASE):
            # By DuckDB's own MERGE, since fakesnow's cannot run inside a transaction.
            session._duck_conn.execute(_merge_from_source(sql))
            return "select 1"
        if listed := re.search(r"table_type from information_schema\.tables (where .*)", sql):
            # Snowflake lists views there too.
            return f"{sql} union all select table_schema, table_name, 'VIEW' from information_schema.views {listed[1]}"
        # DuckDB keeps temporary objects in a catalogue of their own, so they cannot have a schema.
        self._temporary[session] += _TEMPORARY.findall(sql)
        return _TEMPORARY.sub(r"create or replace \1 \2", sql)

    def _end(self, session):
        session.rollback()
        for kind, name in self._temporary.pop(session, ()):
            session.cursor().execute(f"drop {kind} if exists {name}")
        session.close()


@contextmanager
def snowflake():
    account = Snowflake()
    thread = threading.Thread(target=account.server.run, args=[[account.listener]], daemon=True)
    thread.start()
    try:
        wait_for(lambda: account.server.started, "fakesnow", pause=0.1)
        with (
            patch.object(arrow, "timestamp_to_sf_struct", _keeping_nulls),
            patch.object(FakeSnowflakeCursor, "_transform", _with_few_copies),
            # fakesnow would make every LTRIM(text, characters) a plain TRIM(text).
            patch.object(transforms, "trim_cast_varchar", lambda expression: expression),
        ):
            yield account
    finally:
        account.server.should_exit = account.server.force_exit = True
        thread.join()
