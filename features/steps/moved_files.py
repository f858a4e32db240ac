"""Steps about logs that move, or are compressed, under a writer."""

import errno
import os

from behave import then, when
from support import cli, state


@then("the only log is {name:S}")
def only_log_is(context, name):
    names = [log["name"] for log in context.result.json["logs"]]
    assert names == [str(context.host.dir / name)], context.result


@when("a line is on its way while the log is rotated, and compressed to {name:S}")
def line_races_with_compressor(context, name):
    """The line is sealed, and its write is held up, while the compressor reads the file."""
    host, log = context.host, context.host.log()
    rotated = log.rotate()
    os.link(rotated, log.path)
    host.faults.fail_with(errno.ENOSPC)
    messages = log.new_messages(1)
    log.expect(messages)
    host.writer.submit(log, messages)
    host.writer.wait_until(lambda: host.writer.has_said("messages wait"), "the write to fail")
    (host.log_dir / name).write_bytes(cli.run("gzip", stdin=rotated.read_bytes()).stdout)
    log.path.unlink()
    host.faults.fail_with(0)
    host.writer.wait_until(lambda: state.records(host.state, "close"), "a close")
    rotated.unlink()


@when("the log's writes are watched")
def writes_are_watched(context):
    context.host.faults.watch(context.host.log_dir)


@when("an archive named {name:S} takes the inode of the log's file")
def archive_takes_inode(context, name):
    path = context.host.log().path
    path.write_bytes(cli.run("gzip", stdin=path.read_bytes()).succeeded().stdout)
    path.rename(context.host.log_dir / name)
