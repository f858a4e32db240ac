"""Steps that change whole files of the host's logs."""

import shutil

from behave import when

CONVERSIONS = {
    "CRLF line ends": lambda data: data.replace(b"\n", b"\r\n"),
    "LF line ends": lambda data: data.replace(b"\r\n", b"\n"),
    "a byte order mark": lambda data: b"\xef\xbb\xbf" + data,
    "no last newline": lambda data: data.removesuffix(b"\n"),
}


@when("{name:S} is deleted from the host")
def file_deleted(context, name):
    (context.host.log_dir / name).unlink()


@when("{name:S} is emptied on the host")
def file_emptied(context, name):
    (context.host.log_dir / name).write_bytes(b"")


@when("{one:S} and {other:S} swap names")
def names_swapped(context, one, other):
    directory = context.host.log_dir
    aside = (directory / one).rename(context.dir / "aside")
    (directory / other).rename(directory / one)
    aside.rename(directory / other)


@when("{source:S} is copied over {target:S}")
def file_copied(context, source, target):
    shutil.copyfile(context.host.log_dir / source, context.host.log_dir / target)


@when("the first byte of {name:S} is changed")
def first_byte_changed(context, name):
    path = context.host.log_dir / name
    data = path.read_bytes()
    path.write_bytes(bytes([data[0] ^ 1]) + data[1:])


@when("{name:S} is saved with {conversion}")
def file_converted(context, name, conversion):
    path = context.host.log_dir / name
    data = path.read_bytes()
    converted = CONVERSIONS[conversion](data)
    assert converted != data
    path.write_bytes(converted)
