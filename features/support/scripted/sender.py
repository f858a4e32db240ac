"""A program that tags messages with the real library, and stands in for a daemon.

Usage: sender.py LIBRARY STATE NAME MODE. Each line of input is a JSON list, a call and its
arguments, and each line of output is the list of lines that the call gave to send.
"""

import ctypes as c
import json
import sys

SET_MODE, SET_CHECKPOINT_EVERY = 0, 3


class Text(c.Structure):
    _fields_ = (("bytes", c.c_char_p), ("length", c.c_size_t))


class Message(c.Structure):
    _fields_ = [("priority", c.c_uint), ("time", c.c_int64)]
    _fields_ += [(name, Text) for name in ("host", "program", "process", "id", "data", "text")]


library = c.CDLL(sys.argv[1])


def call(name, *arguments, result=c.c_void_p):
    function = getattr(library, name)
    function.restype = result
    value = function(*arguments)
    return c.c_void_p(value) if result is c.c_void_p else value


def line_of(outgoing):
    string = call("g_string_new", None)
    call("ql_outgoing_format_line", outgoing, string, result=None)
    return c.cast(string, c.POINTER(c.c_char_p))[0].decode()


def main(state, name, mode):
    settings = call("ql_settings_new")
    call("ql_settings_set", settings, SET_MODE, c.c_int64(mode == "aggregate"), None)
    call("ql_settings_set", settings, SET_CHECKPOINT_EVERY, c.c_int64(10), None)
    stream = call("ql_stream_open", state.encode(), name.encode(), settings, None)
    assert stream, f"cannot open {name} in {state}"
    outbox = call("ql_outbox_new")
    for request in sys.stdin:
        verb, *fields = json.loads(request)
        arguments = []
        if fields:
            texts = [Text(field.encode(), len(field.encode())) for field in fields[2:]]
            arguments = [c.byref(Message(*fields[:2], *texts)), False]
        count = call(f"ql_stream_{verb}", stream, *arguments, outbox, result=c.c_uint)
        lines = [line_of(call("ql_outbox_get", outbox, i)) for i in range(count)]
        print(json.dumps(lines), flush=True)


main(*sys.argv[2:])
