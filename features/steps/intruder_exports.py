"""The break-in, and the ways in which the intruder hands over an export."""

import shutil

from behave import when
from support import cli, events, state
from support.host import Host, exported
from support.intruder.scene import break_in, intruder_of

EARLIER_EXPORT = "export-1"


@when("an intruder copies the state and the logs")
def breaks_in(context):
    break_in(context.host)


@when("the intruder starts again from a fresh copy")
def starts_again(context):
    for copy in "forged", "loot":
        shutil.rmtree(context.host.dir / copy)
    del context.intruder
    break_in(context.host)


@when("the intruder hands over the export")
def hands_over(context):
    intruder_of(context).ledger.take_snapshot()
    context.execute_steps("When the export is audited")


@when("the intruder hands over the export, to be verified with {options}")
def hands_over_for_options(context, options):
    intruder_of(context).ledger.take_snapshot()
    context.execute_steps(f"When the auditor verifies with {options}")


@when('the intruder hands over the export with a snapshot that says "damaged"')
def hands_over_damaged(context):
    intruder_of(context).ledger.write_snapshot(b"#ql1 damaged", b"#ql1 damaged")
    context.execute_steps("When the export is audited")


@when("the intruder hands over the export with auth.log and its head from the earlier one")
def hands_over_mixed(context):
    intruder, earlier = intruder_of(context), context.host.dir / EARLIER_EXPORT
    chain = intruder.chain
    for path in [chain.file, chain.tag_file] if chain.has_tag_file else [chain.file]:
        shutil.copyfile(earlier / path.relative_to(intruder.export), path)
    (head,) = (line for line in events.read(earlier / "snapshot") if chain.id.encode() in line)
    intruder.ledger.abandon(chain)
    intruder.ledger.take_snapshot()
    events.splice(intruder.export / "snapshot", 2, 0, [head])
    context.execute_steps("When the export is audited")


@when("the intruder seals a doctored copy on {whom}, and hands over that export")
def hands_over_foreign(context, whom):
    victim = context.host
    name = "web2.example.org" if whom == "another host" else victim.name
    other = Host(context.dir / "other", context.variant, context.processes, name)
    other.init()
    shutil.rmtree(victim.log_dir)
    victim.log_dir.mkdir()
    text = b"".join(map(events.doctored, victim.log().sent))
    other.quicklog(*other.writer.arguments(victim.log()), stdin=text).succeeded()
    context.evidence = other.export()
    other.verify(evidence=context.evidence).assert_verdict("intact")
    if whom.endswith("relabelled as this one"):
        ours, theirs = (
            state.records(h.state, "volume")[0]["installation"] for h in (victim, other)
        )
        (volume,) = state.volumes(context.evidence)
        volume.write_text(volume.read_text().replace(theirs, ours))
    context.execute_steps("When the export is audited")


@when("the auditor verifies the earlier export with {options}")
def verifies_earlier(context, options):
    context.evidence = context.host.dir / EARLIER_EXPORT
    context.execute_steps(f"When the auditor verifies with {options}")


@when("the auditor verifies the exported {name:S} with the key alone")
def verifies_with_key_alone(context, name):
    path = exported(context.evidence, context.host.log_dir / name)
    context.result = cli.quicklog("verify", "--json", "--key", context.host.key, path)
