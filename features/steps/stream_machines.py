"""Steps that set up, start and stop the senders, relays and collectors of a fleet."""

from behave import given, step, then
from support.fleet import fleet


@given("the {role:Role} runs {daemon:Daemon}")
def runs(context, role, daemon):
    fleet(context).add(role, daemon)


@given("the {role:Role} runs {daemon:Daemon} and forwards to the {target:Role}")
def forwards(context, role, daemon, target):
    fleet(context).add(role, daemon).targets = [fleet(context)[target]]


@given("the {role:Role} runs {daemon:Daemon} and tags in {mode:w} mode for the {target:Role}")
def tags(context, role, daemon, mode, target):
    forwards(context, role, daemon, target)
    node = context.fleet[role]
    node.tags, node.settings["mode"] = True, mode
    context.fleet.give_state(node)


@step("the {role:Role} also forwards to the {target:Role}")
def also_forwards(context, role, target):
    context.fleet[role].targets.append(context.fleet[target])


@step("the {role:Role} tags with {name:S}({value:S})")
def has_setting(context, role, name, value):
    context.fleet[role].settings[name] = value


@given("the {role:Role} has a disk queue")
def has_disk_queue(context, role):
    context.fleet[role].has_disk_queue = True


@step("the fleet starts")
def fleet_starts(context):
    for node in context.fleet:
        node.start()


@step("the fleet delivers everything and stops")
def fleet_drains(context):
    context.fleet.drain()


@step("the {role:Role} starts")
def starts(context, role):
    context.fleet[role].start()


@step("the {role:Role} stops")
def stops(context, role):
    context.fleet[role].stop()


@step("the {role:Role} restarts")
def restarts(context, role):
    stops(context, role)
    starts(context, role)


@step("the {role:Role} is killed")
def is_killed(context, role):
    context.fleet[role].kill()


@step("the {role:Role} reloads")
def reloads(context, role):
    context.fleet[role].reload().succeeded()


@then('the {role:Role} has not said "{words}"')
def has_not_said(context, role, words):
    assert words not in context.fleet[role].said(), context.fleet[role].said()
