from airdata_platform_tests.answers.conftest import HOSTILE


def test_a_neighbourhood_takes_the_sensors_inside_it_else_those_near_else_none(town):
    names = ("pm2_5", "sensors", "sensors_are_inside", "mean_km", "coverage", "listings")
    found = {row["neighbourhood"]: tuple(map(row.get, names)) for row in town.ask("neighbourhood-air")}
    assert found == {
        HOSTILE: (15, 2, True, 0.22, 0.03, 2),
        "Next": (15, 2, False, 1.45, 0.03, 1),
        "Far": (None, 0, None, None, None, 1),
    }


def test_a_listing_has_its_nearby_outdoor_sensors(town):
    found = [(row["sensors"], row["nearest_km"], row["pm10"]) for row in town.ask("listing-air")]
    assert found == [(2, 0, 30), (2, 0, 30), (2, 1.22, 30), (0, None, None)]
