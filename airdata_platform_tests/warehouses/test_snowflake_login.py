"""Keys as people paste them, tokens, refused passwords, and the account's name."""

import base64
import textwrap

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from airdata_platform.errors import AirdataError
from airdata_platform.warehouse.snowflake_login import KEY_VARIABLE, read_key
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.warehouses.servers import PASSWORD
from airdata_platform_tests.warehouses.targets import on

KEY = rsa.generate_private_key(65537, 2048)
DER = KEY.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())


def pem(key=KEY, form=PrivateFormat.PKCS8, passphrase=None):
    encryption = BestAvailableEncryption(passphrase.encode()) if passphrase else NoEncryption()
    return key.private_bytes(Encoding.PEM, form, encryption).decode()


PASTED = {
    "as it is": lambda text: text,
    "from Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "with escapes": lambda text: text.replace("\n", "\\n"),
    "with escapes twice, in quotes": lambda text: '"' + text.replace("\n", "\\\\r\\\\n") + '"',
    "into a field of one line": lambda text: text.replace("\n", " "),
    "with no line breaks": lambda text: text.replace("\n", ""),
    "indented": lambda text: textwrap.indent(text, "    "),
    "without its first and last lines": lambda text: "\n".join(text.splitlines()[1:-1]),
    "in base64": lambda text: base64.encodebytes(text.encode()).decode(),
}


@pytest.mark.parametrize("passphrase", [None, PASSWORD], ids=["plain", "encrypted"])
@pytest.mark.parametrize("way", PASTED)
def test_a_pasted_key_is_read(way, passphrase):
    assert read_key(PASTED[way](pem(passphrase=passphrase)), PASSWORD, "It") == DER


@pytest.mark.parametrize("passphrase", [None, PASSWORD], ids=["plain", "encrypted"])
def test_a_key_in_openssls_older_form_is_read(passphrase):
    assert read_key(pem(form=PrivateFormat.TraditionalOpenSSL, passphrase=passphrase), PASSWORD, "It") == DER


NO_KEYS = {
    "cut off": pem()[:900],
    "its first line": pem().splitlines()[0],
    "public": KEY.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode(),
    "a path": "~/clés/rsa_key.p8",
}


@pytest.mark.parametrize("kind", NO_KEYS)
def test_what_is_no_key_is_named_and_not_quoted(kind):
    with pytest.raises(AirdataError, match=r"^It does not hold a whole private key\. [^/]*$"):
        read_key(NO_KEYS[kind], "", "It")


@pytest.mark.parametrize("passphrase", ["", "wrong"])
def test_an_encrypted_key_needs_its_passphrase(passphrase):
    with pytest.raises(AirdataError, match="AIRDATA_WAREHOUSE_PASSWORD is not its passphrase"):
        read_key(pem(passphrase=PASSWORD), passphrase, "It")


@pytest.mark.parametrize(
    ("typed", "account", "host"),
    [
        ("org-my_lab/db", "org-my-lab", "org-my-lab.snowflakecomputing.com"),
        ("org-my_lab.snowflakecomputing.com/db", "org-my-lab", "org-my-lab.snowflakecomputing.com"),
        ("xy123.eu-west-2.aws/db", "xy123.eu-west-2.aws", "xy123.eu-west-2.aws.snowflakecomputing.com"),
        ("org-my_lab.privatelink/db", "org-my-lab.privatelink", "org-my_lab.privatelink.snowflakecomputing.com"),
        ("org-my_lab/db?host=gateway.example", "org-my-lab", "gateway.example"),
    ],
)
def test_the_driver_and_dbt_get_the_same_account_and_host(tmp_path, typed, account, host):
    warehouse = Airdata(tmp_path, AIRDATA_WAREHOUSE=f"snowflake://me@{typed}").home.warehouse
    for_dbt = warehouse.dbt_environment()
    assert (warehouse.login.account, warehouse.login.host) == (account, host)
    assert (for_dbt["AIRDATA_DBT_ACCOUNT"], for_dbt["AIRDATA_DBT_HOST"]) == (account, host)


@pytest.fixture
def keyless(target, snowflake):
    """With no key and no password, in an account whose name has an underscore."""
    target.skip_if_real("a real account may lock a user out")
    options = "host=127.0.0.1&protocol=http"
    target.environment["AIRDATA_WAREHOUSE"] = f"snowflake://loader@org-my_lab:{snowflake.port}/airdata?{options}"
    return target


@on("folder+snowflake")
def test_a_refused_password_says_what_to_use_and_a_token_is_taken(keyless, snowflake):
    from airdata_platform_tests.warehouses.stand_ins.snowflake import TOKEN

    assert f"put a private key in {KEY_VARIABLE}" in keyless.fails("status")
    keyless.environment["AIRDATA_WAREHOUSE_PASSWORD"] = PASSWORD
    message = keyless.fails("status")
    assert "Multi-factor" in message and KEY_VARIABLE in message and "programmatic access token" in message
    keyless.environment["AIRDATA_WAREHOUSE_PASSWORD"] = pem()
    assert f"holds a private key. Put it in {KEY_VARIABLE}" in keyless.fails("status")
    keyless.environment["AIRDATA_WAREHOUSE_PASSWORD"] = TOKEN
    keyless("status")
    assert snowflake.last_account == "org-my-lab"
    assert keyless.home.warehouse.dbt_environment()["DBT_ENV_SECRET_PASSWORD"] == TOKEN
    keyless.environment[KEY_VARIABLE] = pem()
    assert "that the user has this key's public key" in keyless.fails("status")


@on("folder+snowflake")
def test_a_key_given_as_text_logs_in_and_reaches_dbt_as_a_secret(keyless, snowflake):
    """`test_same_tables.py` has dbt log in with such a variable, and looks for the key in all that is written."""
    text = pem(snowflake.key)
    keyless.environment[KEY_VARIABLE] = text.replace("\n", "\\n")
    outcome = keyless("status")
    home, line = keyless.home, text.splitlines()[10]
    holders = [name for name, value in home.warehouse.dbt_environment().items() if line in value]
    assert holders == ["DBT_ENV_SECRET_PRIVATE_KEY"]
    assert line not in outcome.out + outcome.err + repr(home.settings)
