"""mmquicklog as it would be if rsyslog's messages were laid out otherwise."""

import shlex

from . import cli, paths

OBJECTS = paths.ROOT / "build" / "obj"
READER = "mmquicklog-fields"


def build_mmquicklog(directory):
    """Compiles the file that reads messages with packed structures, and links it to the rest."""
    flags = cli.run("make", "-s", "print-rsyslog-lint-flags", cwd=OBJECTS).succeeded()
    built = OBJECTS / "rsyslog-plugin" / ".libs"
    rest = [path for path in built.glob("mmquicklog_la-*.o") if READER not in path.name]
    library = paths.ROOT / "build" / "stage" / "lib"
    module = directory / "mmquicklog.so"
    cli.run(
        *("cc", "-shared", "-fPIC", "-fpack-struct", *shlex.split(flags.stdout.decode()), "-w"),
        *(paths.ROOT / "rsyslog-plugin" / f"{READER}.c", *rest, built / "libcommon.a"),
        *(f"-L{library}", f"-Wl,-rpath,{library}", "-lquicklog", "-lglib-2.0", "-o", module),
        cwd=OBJECTS,
    ).succeeded()
    return module
