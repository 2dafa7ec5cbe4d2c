"""Toronto's registers of two dates, and Boston's snapshots of two years."""

from collections import Counter

import pytest

from airdata_platform_tests.airbnb.files import snapshot
from airdata_platform_tests.airbnb.test_real_figures import real_listings
from airdata_platform_tests.driver import REAL, Airdata, needs_real_files

pytestmark = needs_real_files


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    snapshot(folder / "in" / "toronto" / "2026-06-03", listings=(REAL / "toronto" / "listings.csv").read_bytes())
    for day in ("2024-06-22", "2025-06-19"):
        snapshot(folder / "in" / "boston" / day, listings=real_listings("boston", day))
    airdata = Airdata(folder / "home")
    airdata("load", "airbnb", "boston", "toronto", "--from", folder / "in")
    return airdata


def short_lets_with_register(airdata, day):
    path = REAL / "toronto" / f"register-{day}.csv"
    airdata("load", "register", "toronto", "--from", path, "--column", "operator_registration_number", "--date", day)
    return dict(airdata.rows("select register_status, count(*) from listing_register where is_short_let group by 1"))


def test_a_register_three_months_off_accuses_nobody_and_the_matching_one_33(loaded):
    without_number = {"no_number": 180, "exempt": 18}
    assert short_lets_with_register(loaded, "2026-03-03") == {"found": 6584, "unconfirmed": 1220} | without_number
    assert short_lets_with_register(loaded, "2026-06-03") == {"found": 7771, "not_found": 33} | without_number
    assert loaded.rows("select numbers from dim_register order by register_date") == [(7314,), (8561,)]
    reasons = Counter(row["reason"] for row in loaded.ask("unregistered"))
    assert reasons == {"not in the register": 33, "field is empty": 170, "number of another kind": 4}


def test_123_numbers_of_torontos_kind_are_used_by_several_hosts(loaded):
    rows = loaded.ask("reused-licenses", city="toronto")
    numbers = {row["license_number"] for row in rows if row["hosts_with_number"] > 1}
    assert sum(number.startswith("STR") for number in numbers) == 123


def test_142_listings_in_boston_switched_to_long_stays(loaded):
    dates = {"from": "2024-06-22", "to": "2025-06-19"}
    [sums] = loaded.ask("changes", city="boston", **dates)
    listed = Counter(row["change"] for row in loaded.ask("changed-listings", city="boston", **dates))
    assert listed["switched_to_long_stays"] == 142
    assert listed == {change: sums.get(change) or sums[f"listings_{change}"] for change in listed}
