"""Finds the conditions of a C file with libclang, and wraps each in a call to switch.h."""

import ctypes
import re
from collections import Counter
from typing import NamedTuple

from clang.cindex import CursorKind as Kind
from clang.cindex import Diagnostic, Index, SourceLocation, StorageClass, TypeKind, conf

from . import ROOT

COMPARISONS = {b"==", b"!=", b"<", b"<=", b">", b">="}
COMMENT = re.compile(rb"/\*.*?\*/", re.DOTALL)
# An assertion that holds cannot be told from one that is forced to.
ASSERTION = re.compile(rb"g_assert|G_STATIC_ASSERT|_Static_assert")
CONSTANT = re.compile(rb"true|false|TRUE|FALSE|\d+")


class Condition(NamedTuple):
    file: str
    line: int
    start: int
    end: int
    name: str  # It has no line number, so that it outlasts edits elsewhere.


def _offset(location):
    """Unlike `location.offset`, this points into a macro's argument, and not at the macro."""
    offset = ctypes.c_uint()
    locate = conf.lib.clang_getFileLocation
    locate.argtypes = [SourceLocation, *[ctypes.c_void_p] * 4]
    locate(location, None, None, None, ctypes.byref(offset))
    return offset.value


def _span(node):
    return _offset(node.extent.start), _offset(node.extent.end)


class _Finder:
    """Operators are read from the source, so those in the body of a macro are never found."""

    def __init__(self, source):
        self.source = source
        self.spans = set()

    def visit(self, node, is_tested=False, is_used=False):
        start, end = _span(node)
        is_static = node.kind == Kind.VAR_DECL and node.storage_class == StorageClass.STATIC
        if is_static or ASSERTION.match(self.source, start):
            return
        children = list(node.get_children())
        operator = self._operator(node, children)
        if operator in (b"&&", b"||", b"!", b"("):
            for child in children:
                self.visit(child, is_tested or operator != b"(", is_used)
            return
        is_answer = is_used and node.kind == Kind.CALL_EXPR and _is_boolean(node.type)
        is_condition = is_tested or is_answer or operator in COMPARISONS
        if is_condition and not CONSTANT.fullmatch(self.source, start, end):
            self.spans.add((start, end))
        tested = self._tested_child(node, children)
        uses = node.kind.is_expression() or node.kind in (Kind.RETURN_STMT, Kind.VAR_DECL)
        for child in children:
            self.visit(child, child is tested, uses and node.type.kind != TypeKind.VOID)

    def _text(self, start, end):
        return COMMENT.sub(b"", self.source[start:end]).strip()

    def _operator(self, node, children):
        if node.kind in (Kind.BINARY_OPERATOR, Kind.CONDITIONAL_OPERATOR):
            return self._text(_span(children[0])[1], _span(children[1])[0])
        if node.kind in (Kind.UNARY_OPERATOR, Kind.PAREN_EXPR):
            return self._text(_span(node)[0], _span(children[0])[0])
        return None

    def _tested_child(self, node, children):
        if node.kind == Kind.CONDITIONAL_OPERATOR:
            return children[0] if self._operator(node, children) == b"?" else None
        if not re.compile(rb"(if|while|do|for)\b").match(self.source, _span(node)[0]):
            return None
        if node.kind == Kind.FOR_STMT:
            return next(filter(self._is_between_semicolons, children[:-1]), None)
        place = {Kind.IF_STMT: 0, Kind.WHILE_STMT: 0, Kind.DO_STMT: 1}.get(node.kind)
        return None if place is None else children[place]

    def _is_between_semicolons(self, node):
        start, end = _span(node)
        before, after = self.source[:start].rstrip(), self.source[end:].lstrip()
        return before.endswith(b";") and after.startswith(b";")


def _is_boolean(type_):
    return type_.get_canonical().kind == TypeKind.BOOL or type_.spelling == "gboolean"


def _functions(file, flags):
    path = str(ROOT / file)
    unit = Index.create().parse(path, ["-xc", "-w", *flags])
    if errors := [d for d in unit.diagnostics if d.severity >= Diagnostic.Error]:
        raise SystemExit(f"mutate: clang cannot parse {file}: {errors[0]}")
    for node in unit.cursor.get_children():
        is_function = node.kind == Kind.FUNCTION_DECL and node.is_definition()
        if is_function and node.location.file.name == path:
            yield node


def find(file, flags):
    source = (ROOT / file).read_bytes()
    for function in _functions(file, flags):
        finder = _Finder(source)
        finder.visit(function)
        seen = Counter()
        for start, end in sorted(finder.spans):
            text = " ".join(COMMENT.sub(b"", source[start:end]).decode().split())
            seen[text] += 1
            repeat = f" [{seen[text]}]" if seen[text] > 1 else ""
            name = f"{file} {function.spelling}: {text}{repeat}"
            yield Condition(file, source.count(b"\n", 0, start) + 1, start, end, name)


def instrument(file, conditions):
    """The file's text with its conditions wrapped. Each has its place in the list as its number."""
    source = (ROOT / file).read_bytes()
    insertions = []
    for number, condition in enumerate(conditions):
        if condition.file == file:
            # Of two that start together, the longer opens first.
            insertions.append((condition.start, 1, -condition.end, b" ql_mutate(%d, (" % number))
            insertions.append((condition.end, 0, 0, b"))"))
    for offset, _, _, text in sorted(insertions, reverse=True):
        source = source[:offset] + text + source[offset:]
    return b'#include "%s"\n#line 1\n%s' % (bytes(ROOT / "tests/mutation/switch.h"), source)
