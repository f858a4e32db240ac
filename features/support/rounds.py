"""How often a scenario repeats its event. scripts/soak raises the counts, and reads the tally."""

from random import Random


def count(context, name, default):
    return context.config.userdata.getint(name, default)


def rounds(context, default, name="rounds"):
    for number in range(count(context, name, default)):
        yield number
        tally(context, "rounds", 1)


def tally(context, what, amount):
    if path := context.config.userdata.get("tally"):
        with open(path, "a") as file:
            print(what, amount, file=file)


def dice(context):
    return Random(f"{count(context, 'seed', 1)} {context.scenario.name}")
