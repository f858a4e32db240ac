"""Steps that keep the auditor's file of accepted findings."""

import operator
import zlib

from behave import when

CRC_POLYNOMIAL = bytes.fromhex("410671db01")


@when("the auditor accepts the findings")
def accepts_findings(context):
    ids = [finding["id"] for finding in context.result.json["findings"]]
    assert ids and all(ids), context.result
    (context.dir / "accepted").write_text("".join(f"{finding}\n" for finding in ids))


@when("the auditor verifies against the accepted findings")
@when("the auditor verifies against the accepted findings, with {options}")
def verifies_again(context, options=""):
    accepted = context.dir / "accepted"
    context.execute_steps(f"When the auditor verifies with --accept {accepted} {options}")


@when("the last line of {name:S} is changed in a way that keeps its CRC-32")
def keeps_crc(context, name):
    path = context.host.log_dir / name
    data = path.read_bytes()
    changed = data[:-6] + bytes(map(operator.xor, data[-6:-1], CRC_POLYNOMIAL)) + data[-1:]
    assert zlib.crc32(changed) == zlib.crc32(data)
    path.write_bytes(changed)
