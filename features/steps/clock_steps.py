"""Steps that step a host's clock under its running daemon."""

from behave import then, when
from support.clock import DAY
from support.rounds import dice, rounds

YEAR = 365 * DAY


@when("the host's clock is stepped {years:d} years {direction:w}")
def clock_is_stepped(context, years, direction):
    context.host.clock.advance(years * YEAR * {"forward": 1, "back": -1}[direction])


@when("{count:d} times, the host's clock is stepped by up to {years:d} years either way")
def clock_is_stepped_often(context, count, years):
    random = dice(context)
    for _ in rounds(context, count):
        context.host.clock.shift(random.randint(-years * YEAR, years * YEAR))
        context.host.wait_for_traffic()
    context.host.clock.shift(0)
    context.host.wait_for_traffic()


@then("the host's export is intact")
def export_is_intact(context):
    """Only a challenge shows that an export from a clock that is years behind is fresh."""
    challenge = "--challenge", "now"
    context.result = context.host.verify(*challenge, evidence=context.host.export(*challenge))
    context.result.assert_verdict("intact")
