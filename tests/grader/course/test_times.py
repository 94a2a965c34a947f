from datetime import UTC, datetime, timedelta

import pytest

from mlkata.course.times import duration_text, parse_duration, parse_time
from mlkata.errors import UserError


@pytest.mark.parametrize(
    "text",
    [
        "2027-07-01 21:59 UTC",
        "2027-07-01T21:59:00Z",
        "2027-07-01 21:59:00.000000 UTC",
        "2027-07-01 23:59 Europe/Berlin",
        " 2027-07-01  11:59 pm europe/berlin ",
        "2027-07-01 23:59 +02:00",
        "2027-07-01 23:59+0200",
        "2027-07-01 23:59 UTC+02",
        "2027-07-01 5:59PM America/New_York",
        "2027-07-01 17:59 −04:00",
        "2027-07-02 05：59",
    ],
)
def test_one_moment_written_many_ways(text):
    assert parse_time(text, "Asia/Shanghai") == datetime(2027, 7, 1, 21, 59, tzinfo=UTC)


def test_twelve_am_is_midnight():
    assert [parse_time(f"2027-07-01 12:00 {half} UTC").hour for half in ("AM", "PM")] == [0, 12]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2027-07-01 23:59", "no time zone"),
        ("2027-07-01", "time of day"),
        ("01/07/2027 23:59 UTC", "time of day"),
        ("2027-07-01 23:59 CST", "not a clear time zone"),
        ("2027-07-01 23:59 EST", "not a clear time zone"),
        ("2027-07-01 23:59 Etc/GMT+5", "not a clear time zone"),
        ("2027-07-01 23:59 +25:00", "not a clear time zone"),
        ("2027-07-01 23:59 +02:75", "not a clear time zone"),
        ("2027-07-01 23:59 ../../zone", "not a clear time zone"),
        ("2027-02-30 23:59 UTC", "not a real time"),
        ("9999-12-31 23:59 UTC", "not a real time"),
        ("2027-07-01 23:59 PM UTC", "12-hour"),
        ("2027-03-28 02:30 Europe/Berlin", "Clocks change"),
        ("2027-10-31 02:30 Europe/Berlin", "Clocks change"),
    ],
)
def test_an_unclear_time_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_time(text)


def test_durations():
    texts = ["1d 12h", "36h", "1.5 Days", "2160min", "1d11h60m"]
    assert {parse_duration(text) for text in texts} == {timedelta(hours=36)}
    assert duration_text(timedelta(hours=36, seconds=1)) == "1d 12h 1m"
    for text in ["", "2", "-1d", "1 month", "1,5d", "99999d"]:
        with pytest.raises(UserError, match="not a duration"):
            parse_duration(text)
