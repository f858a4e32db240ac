"""Steps about the period that `cat` prints."""

import time

from behave import then, when
from support.clock import HOUR
from support.intruder.scene import intruder_of


@then("its output is events {first:d} to {last:d}")
def output_is_events(context, first, last):
    expected = b"".join(context.host.log().sent[first - 1 : last])
    assert context.result.stdout == expected, context.result


@when("the intruder dates the open interval {hours:d} hours ago")
def dates_interval(context, hours):
    moment = int(time.time()) - hours * HOUR
    intruder_of(context).chain.claims |= {"began": moment, "ended": moment}
