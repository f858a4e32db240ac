"""Steps that make a collector's file with scripted hosts, tamper with it, and audit it."""

import random
import re
import shlex
import shutil
import struct

from behave import given, step, then, when
from reference.primitives import commit, control_mac, f
from support import cli
from support.clock import DAY, HOUR
from support.paths import QUICKLOG, ROOT
from support.peak import MB, of_audit
from support.scripted import Scene

SECONDS = {"seconds": 1, "minutes": 60, "hours": HOUR, "days": DAY}
BOOT_ID_OFFSET = 32


@given("hosts that tag their streams")
def hosts_tag(context):
    context.scene = Scene(context.dir, context.variant.mode)
    context.closing.callback(context.scene.close)


@step("host {who:S} sends {count:d} messages")
@step("host {who:S} sends {count:d} messages that name {naming:S}")
def host_sends(context, who, count, naming=None):
    context.scene.send(who, count, naming)


@step("host {who:S} stops")
def host_stops(context, who):
    context.scene.stop(who)


@step("host {who:S} is killed")
def host_is_killed(context, who):
    context.scene.kill(who)


@step("host {who:S} loses power")
def host_loses_power(context, who):
    context.scene.kill(who)
    with (context.scene.state(who) / "streams" / "uplink.slot").open("r+b") as slot:
        slot.seek(BOOT_ID_OFFSET)
        slot.write(b"an earlier boot.")


@step("host {who:S} gets a new installation")
def host_is_replaced(context, who):
    state, seed = context.scene.state(who), context.dir / "seed"
    cli.quicklog("key", "derive", "--key", context.scene.key, "--host", who, "--out", seed)
    cli.quicklog("init", "--replace", "--state", state, "--seed", seed).succeeded()
    context.scene.installations.pop(who)


@step("host {who:S} is replaced an hour later, and both installations are listed")
def host_is_replaced_and_listed(context, who):
    hosts_are_listed(context, f"{who}, db2")
    context.old_installation = context.scene.installations[who]
    host_is_replaced(context, who)
    clocks_move(context, 1, "hours")
    context.scene.send(who, 5)
    host_is_listed_too(context, who)


@step(
    "the old installation's stream {name:w} is taken out, with all that it sent after message "
    "{number:d}"
)
def stream_is_removed(context, name, number):
    """The ledger is cut after the first close that follows that message."""
    lines = context.scene.lines
    opened = [re.search(rf"chain=(\w{{16}})\w+ name={name} ", line) for line in lines]
    labels = "|".join(match[1] for match in opened if match)
    start = context.scene.index_of(number)
    cut = next(i for i in range(start, len(lines)) if "stream-close" in lines[i]) + 1
    early = [line for line in lines[:cut] if "stream-open" in line or not re.search(labels, line)]
    late = [line for line in lines[cut:] if not re.search(labels, line)]
    context.scene.lines = early + [line for line in late if context.old_installation not in line]


@step("the streams' ledger of host {who:S} {change:w} its name")
def ledger_is_moved(context, who, change):
    paths = [context.scene.state(who) / name for name in ("stream.key", "away")]
    source, target = paths if change == "loses" else reversed(paths)
    source.rename(target)


@step("host {who:S} tags the whole file again")
def host_relays(context, who):
    context.scene.lines = context.scene.relay(who, context.scene.lines)


@step("the hosts' clocks move on by {count:d} {unit:w}")
def clocks_move(context, count, unit):
    context.scene.advance(count * SECONDS[unit])
    context.scene.tick()


@step("the hosts' clocks are set to {time:S}")
def clocks_are_set(context, time):
    context.scene.set_time(time.replace("Z", "+00:00"))
    context.scene.tick()


@step("for {days:d} days, host {who:S} sends {count:d} messages every 6 hours")
def days_pass(context, days, who, count):
    for _ in range(4 * days):
        context.scene.send(who, count)
        clocks_move(context, 6, "hours")


@step("the state of host {who:S} is copied")
def state_is_copied(context, who):
    shutil.copytree(context.scene.state(who), context.dir / "copied")


@step("host {who:S} is put back to that copy")
def state_is_restored(context, who):
    shutil.rmtree(context.scene.state(who))
    shutil.copytree(context.dir / "copied", context.dir / f"{who}.state")


@step("the intruder beats in the chain that host {who:S} left open")
@step("the intruder beats in the chain that the {copied:w} state of {who:S} has open")
def intruder_beats(context, who, copied=None):
    stolen = context.dir / copied if copied else context.scene.state(who)
    slot = (stolen / "streams" / "uplink.slot").read_bytes()
    chain, state, aggregate, taken, since, before = struct.unpack_from("16x16s16x16s16x16s3Q", slot)
    now = context.scene.now
    fields = f"pos={taken + 1} time={int(now.timestamp())} since={since} before={before}"
    text = f"#ql1 stream-checkpoint host={who} chain={chain.hex()} {fields} volume=1 record=1"
    commitment = commit(f(state, 2), aggregate)
    mac = control_mac(f(state, 2), taken + 1, commitment, text.encode())
    header = f"<46>1 {now.isoformat()} {who} quicklog - - -"
    context.scene.lines.append(f"{header} {text} commit={commitment.hex()} mac={mac.hex()}\n")


@step("messages {first:d} to {last:d} never reach the file")
def messages_are_lost(context, first, last):
    for number in range(first, last + 1):
        del context.scene.lines[context.scene.index_of(number)]


@step("every line that matches {pattern} is taken out of the file")
def lines_are_removed(context, pattern):
    kept = [line for line in context.scene.lines if not re.search(pattern, line)]
    assert len(kept) < len(context.scene.lines)
    context.scene.lines = kept


@step("the file is cut after message {number:d}")
def file_is_cut(context, number):
    del context.scene.lines[context.scene.index_of(number) + 1 :]


@step("the file is cut after its first close")
def file_is_cut_at_close(context):
    lines = context.scene.lines
    del lines[next(i for i, line in enumerate(lines) if "stream-close" in line) + 1 :]


@step("the file starts at message {number:d}")
def file_starts(context, number):
    del context.scene.lines[: context.scene.index_of(number)]


@step("the file starts with volume {volume:d} of the ledger")
def file_starts_with_volume(context, volume):
    lines = context.scene.lines
    start = next(i for i, line in enumerate(lines) if f" volume={volume} record=1 " in line)
    del lines[:start]


@step("the file is emptied")
def file_is_emptied(context):
    context.scene.lines = []


def edited(context, number, old, new):
    index = context.scene.index_of(number)
    line = re.sub(old, new, context.scene.lines[index], count=1)
    assert line != context.scene.lines[index]
    return index, line


@step("in message {number:d}, '{old}' becomes '{new}'")
def message_is_edited(context, number, old, new):
    index, context.scene.lines[context.scene.index_of(number)] = edited(context, number, old, new)
    context.edited_line = index + 1


@step("{count:d} copies of message {number:d} follow it, in which '{old}' becomes '{new}'")
def copies_are_added(context, count, number, old, new):
    index, line = edited(context, number, old, new)
    context.scene.lines[index + 1 : index + 1] = [line] * count


@step("a copy of message {number:d} comes before it, in which '{old}' becomes '{new}'")
def copy_comes_first(context, number, old, new):
    context.scene.lines.insert(*edited(context, number, old, new))


@step("the line ends of the file are converted to CRLF")
def line_ends_are_converted(context):
    context.scene.lines = [line.replace("\n", "\r\n") for line in context.scene.lines]


@step("the lines of the file are shuffled, and a third are sent twice")
def file_is_shuffled(context):
    chance = random.Random(1)
    lines = context.scene.lines
    lines += chance.sample(lines, len(lines) // 3)
    chance.shuffle(lines)


@step("message {number:d} overtakes {count:d} others")
def message_overtakes(context, number, count):
    index = context.scene.index_of(number)
    context.scene.lines.insert(index - count, context.scene.lines.pop(index))


@step("the list of hosts is {names}")
def hosts_are_listed(context, names):
    known = context.scene.installations
    text = "".join(f"{name} {known.get(name, '')}\n" for name in names.split(", "))
    (context.dir / "hosts").write_text(text)


@step("the list of hosts also has {name:S}")
def host_is_listed_too(context, name):
    status = cli.quicklog("status", "--json", "--state", context.scene.state(name))
    with (context.dir / "hosts").open("a") as hosts:
        print(name, status.json["installation"], file=hosts)


@step("the file is written")
def file_is_written(context):
    context.scene.write()


@when("the streams are audited")
@when("the streams are audited with {options}")
def streams_are_audited(context, options=""):
    context.result = context.scene.verify(*shlex.split(options))


@then("the streams' verdicts are {verdicts}")
def verdicts_are(context, verdicts):
    found = ", ".join(f"{log['name']} {log['verdict']}" for log in context.result.json["logs"])
    assert found == verdicts, context.result


@then("the finding is at that line, or in aggregate mode around it")
def finding_is_located(context):
    (finding,) = context.result.json["findings"]
    assert finding["line"] <= context.edited_line <= finding["last_line"], context.result
    assert context.scene.mode == "aggregate" or finding["line"] == finding["last_line"]


@then("the stream is proven up to the minute {minute:S}")
def is_proven_up_to(context, minute):
    assert context.result.json["time"].startswith(minute), context.result


def peak_for(context, hosts, count):
    key, file = context.scene.key, context.dir / "simulated.log"
    simulator = ROOT / "build" / "obj" / "bench" / "simulate-fleet"
    made = cli.run(simulator, key, context.dir, hosts, count, 16, context.scene.mode)
    file.write_bytes(made.succeeded().stdout)
    result, peak = of_audit(QUICKLOG, "verify", "--stream", "--json", "--key", key, file)
    result.assert_verdict("intact")
    assert result.json["entries"] == hosts * count, result
    return peak


@then(
    "auditing {many:d} messages from each of {hosts:d} hosts takes at most 1 MB more than {few:d}"
)
def memory_is_flat(context, many, hosts, few):
    assert peak_for(context, hosts, many) <= peak_for(context, hosts, few) + MB
