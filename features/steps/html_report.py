"""Steps that make the HTML report, and read it in a browser."""

import re
import shlex

from behave import given, then, when
from support import cli, events
from support.browser import Browser
from support.host import exported

ELEMENTS = """a article b bdi body code dd details div dl dt h1 h2 h3 head header html i li main
meta nav p path rect section span style summary svg table tbody td text th thead title tr ul wbr"""
MARKUP = "\"'><script>document.body.remove()<!--<img src=x onerror=alert(1)>&amp;%s"
CLOSERS = "</code></td></table></title></svg></style><iframe src=other.html></iframe>"


def browser(context):
    """One serves the whole feature."""
    if not hasattr(context.feature, "browser"):
        context.feature.browser = Browser()
        context.feature_closing.callback(context.feature.browser.close)
    return context.feature.browser


def page_path(context):
    return context.dir / "report.html"


def open_page(context, **options):
    assert browser(context).open(page_path(context), **options) == [page_path(context).as_uri()]
    context.page = browser(context)


@when("the auditor opens the report")
@when("the auditor opens the report, made with {options}")
def opens_report(context, options=""):
    context.execute_steps(f"When the auditor verifies with {options} --html {page_path(context)}")
    open_page(context)


@when("the auditor opens the report in a browser that ignores its content policy")
def opens_unguarded(context):
    opens_report(context)
    open_page(context, heed_policy=False)


@then('report.html says "{verdict}" and "{words}"')
def page_says(context, verdict, words):
    open_page(context)
    assert context.page.each("#verdict h2") == [verdict]
    assert words in context.page.each("main")[0]


@then("the page agrees with the JSON report")
def page_agrees(context):
    page, report = context.page, context.result.json
    assert page.each("#verdict h2") == [report["verdict"].title()]
    assert f"{report['entries']:,}" in page.each(".figures dd")
    rows = page.each("#timeline tbody tr:has(bdi)", "[...e.cells].map(c => c.textContent)")
    logs = [[log["name"], log["verdict"].title(), f"{log['entries']:,}"] for log in report["logs"]]
    assert sorted(row[:3] for row in rows) == sorted(logs), rows
    assert len(page.each("#tree .log")) == len(logs)
    for selector, items in ("article", report["findings"]), ("#notes", report["notes"]):
        assert sorted(page.each(f"{selector} .message")) == sorted(i["message"] for i in items)
    links = page.each("a", "document.querySelector(e.getAttribute('href')) != null")
    assert links and all(links)


@then('finding {number:d} shows the events "{expected}"')
def shows_events(context, number, expected):
    """(N) is not verified, | is the place of missing entries, and ... stands for lines left out."""
    forms = {"verified": "{}", "unverified": "({})", "place": "|", "skipped": "..."}
    shown = []
    for kind, text in context.page.each(f"#finding-{number} tr", "[e.className, e.innerText]"):
        assert ("not verified" in text) == (kind == "unverified"), text
        assert ("#ql1 " in text) == (kind == "control"), text
        if kind != "control":
            event = re.search(r"event 0*(\d+)", text)
            shown.append(forms[kind].format(event and event[1]))
    assert " ".join(shown) == expected, shown


@then('the first finding says "{one}" and "{other}"')
def finding_says(context, one, other):
    finding = context.result.json["findings"][0]
    facts = dict(context.page.each("#finding-1 dt", "[e.textContent, e.nextSibling.textContent]"))
    assert facts["File"] == f"{finding['file']}, line {finding['line']}", facts
    assert facts[one] == finding["hint"], facts
    for time in finding["after"], finding["before"]:
        assert time.replace("T", " ").replace("Z", " UTC") in facts[other], facts


@then("the page gives the id of the key and a command that makes the same report")
def gives_method(context):
    host, (text,) = context.host, context.page.each("#method")
    key_id = host.quicklog("key", "show", "--json", "--key", host.key).json["id"]
    key = dict(line.split(" ", 1) for line in host.key.read_text().splitlines())
    assert key_id in text and key_id.startswith(key["check"].replace(" ", "")), text
    assert str(context.evidence) in context.page.each("#method dd"), text
    assert not [part for part in key["key"].split() if part in page_path(context).read_text()]
    assert shlex.split(context.page.each("#command")[0])[1:] == context.result.command[1:]


@given("a log whose name, lines and export challenge are markup and stray bytes")
def hostile_log(context):
    host, log = context.host, context.host.log(MARKUP + "w" * 100)
    stray = b"nul\0 esc\x1b cut\xe2\x82 bad\xff rlo\xe2\x80\xae caf\xc3\xa9"
    log.expect([(CLOSERS + MARKUP).encode(), b"edited", stray, b"w" * 5000])
    host.quicklog(*host.writer.arguments(log), stdin=b"".join(log.sent)).succeeded()
    context.evidence = host.export("--challenge", CLOSERS + MARKUP)
    events.splice(exported(context.evidence, log.path), 2, 1, [(MARKUP + CLOSERS + "\n").encode()])


@then("the page has only its own elements, and shows that name, those lines and that challenge")
def only_text(context):
    page_agrees(context)
    page = context.page
    assert set(page.each("*", "e.localName")) <= set(ELEMENTS.split())
    assert not page.each("[onerror], [src]")
    assert page.each(".lines code") == [
        CLOSERS + MARKUP,
        MARKUP + CLOSERS,
        r"nul\x00 esc\x1b cut\xe2\x82 bad\xff rlo\xe2\x80\xae café",
        "w" * 1000,
    ]
    assert page.each(".lines i") == ["and 4,000 more bytes"]
    assert CLOSERS + MARKUP in page.each("#method dd")
    assert MARKUP in page.each("#tree summary")[1]


@then("nothing sticks out of the page at a width of {wide:d} or {narrow:d} pixels")
def fits(context, wide, narrow):
    for width in wide, narrow:
        open_page(context, width=width)
        assert context.page.each("html", "e.scrollWidth - e.clientWidth") == [0], width


@then("the finding is on the first screen, and {name:S} leads the timeline")
def first_screen(context, name):
    screens = "e.getBoundingClientRect().bottom / innerHeight"
    assert name in context.page.each("#timeline tbody tr:has(bdi)")[0]
    assert context.page.each("#finding-1", screens)[0] < 1


@then("the page takes less than {size:d} kB for each log")
def is_small(context, size):
    assert page_path(context).stat().st_size < 1000 * size * len(context.result.json["logs"])


@then("on paper it has the finding on the first page and every log, in at most {pages:d} pages")
def prints(context, pages):
    text = cli.run("pdftotext", "-raw", "-", "-", stdin=context.page.pdf()).succeeded().text
    assert 1 < text.count("\f") <= pages, text.count("\f")
    joined = text.replace("\n", "")
    missing = [log["name"] for log in context.result.json["logs"] if log["name"] not in joined]
    assert not missing, missing
    assert re.search("not verified.* line 7", text.partition("\f")[0]) and "Key id" in text
