"""Steps about key files."""

import re
import socket

from behave import then, when
from reference.keys import read_key

HEX_LINE = re.compile(r"^(installation|key|check) (.*)$", re.MULTILINE)


def digits(change, only=None):
    """A treatment that changes the hex digits of one line, or of all."""

    def line(match):
        return f"{match[1]} {change(match[2])}" if only in (None, match[1]) else match[0]

    return lambda text: HEX_LINE.sub(line, text)


def mistype(value):
    return ("1" if value[0] == "0" else "0") + value[1:]


TREATMENTS = {
    "CRLF line ends": lambda text: text.replace("\n", "\r\n"),
    "a byte order mark": lambda text: "\ufeff" + text,
    "capital letters": str.upper,
    "no spaces among its digits": digits(lambda value: value.replace(" ", "")),
    "hyphens among its digits": digits(lambda value: value.replace(" ", "-")),
    "indentation and trailing spaces": lambda text: "   " + text.replace("\n", "  \n   "),
    "tabs for spaces": lambda text: text.replace(" ", "\t"),
    "blank lines and comments": lambda text: "# from Alice\n" + text.replace("\n", "\n\n# ok\n"),
    "no last newline": str.rstrip,
    "all that a mail program may do": lambda text: (
        "\ufeff" + text.upper().replace("\n", " \r\n\r\n")
    ),
    "a wrong digit in the key": digits(mistype, "key"),
    "a wrong digit in the installation": digits(mistype, "installation"),
    "a digit left out": digits(lambda value: value[1:], "key"),
    "a wrong host name": lambda text: text.replace("host web1", "host web7"),
    "no checksum": lambda text: re.sub(r"(?m)^check .*\n", "", text),
    "nothing in it": lambda text: "",
}


@when("the key is saved with {treatment}")
def key_is_treated(context, treatment):
    context.secret = read_key(context.host.key).secret.hex()
    text = context.host.key.read_text()
    treated = TREATMENTS[treatment](text)
    assert treated != text
    context.host.key.write_bytes(treated.encode())


@then("no digits of the key are shown")
def key_is_not_shown(context):
    shown = (context.result.text + context.result.stderr).replace(" ", "")
    assert context.secret[16:32] not in shown, context.result


@then("the key file is under {size:d} bytes of plain text, with the checksum of the format")
def key_is_short_text(context, size):
    assert re.fullmatch(rb"[ -~\n]{1,%d}" % size, context.host.key.read_bytes())
    read_key(context.host.key)


@then("the key names this machine")
def key_names_machine(context):
    assert read_key(context.host.key).host == context.result.json["host"]
    assert context.result.json["host"].startswith(socket.gethostname().lower())


@then("{one:S} and {other:S} differ in their installation and their key")
def keys_differ(context, one, other):
    first, second = (read_key(context.host.dir / name) for name in (one, other))
    assert first.installation != second.installation
    assert first.secret != second.secret


@then("the state that was moved aside verifies {count:d} entries with the old key")
def old_state_verifies(context, count):
    result = context.host.verify(evidence=context.host.dir / context.result.json["moved_to"])
    result.assert_verdict("intact")
    assert result.json["entries"] == count, result
