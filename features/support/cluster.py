"""The cluster in docker/, under the project name that scripts/test-cluster has built it with."""

import json
import os
import shutil
from functools import cache

from . import cli
from .paths import ROOT

PROJECT = os.environ.get("QUICKLOG_CLUSTER")
NETWORK = f"{PROJECT}_fleet"
LOG = "/data/log/fleet.log"
SLOW = 300


def engine_answers():
    return bool(shutil.which("docker")) and cli.run("docker", "info").code == 0


def docker(*arguments, **options):
    return cli.run("docker", *arguments, **options).succeeded().text


@cache
def _compose_program():
    is_plugin = cli.run("docker", "compose", "version").code == 0
    return ("docker", "compose") if is_plugin else ("docker-compose",)


def _compose(*arguments):
    options = ("--project-name", PROJECT, "--file", ROOT / "docker" / "compose.yaml")
    return cli.run(*_compose_program(), *options, *arguments, timeout=SLOW).succeeded().text


class Cluster:
    def __init__(self):
        self.containers = {}

    def up(self):
        _compose("up", "--detach", "--no-build")
        ours = f"label=com.docker.compose.project={PROJECT}"
        form = '{{.Label "com.docker.compose.service"}} {{.ID}}'
        listing = docker("ps", "--all", "--filter", ours, "--format", form)
        self.containers = dict(line.split() for line in listing.splitlines())

    def down(self):
        _compose("down", "--volumes", "--timeout", "0")

    def output(self):
        return _compose("logs", "--no-color", "--tail", "20")

    def run(self, host, *command, **options):
        return cli.run("docker", "exec", "-i", self.containers[host], *command, **options)

    def shell(self, host, script, stdin=b""):
        return self.run(host, "sh", "-ec", script, stdin=stdin).succeeded().text

    def control(self, action, host):
        """The action is one of docker's, such as kill or start."""
        docker(action, self.containers[host])

    def cut_off(self, host):
        docker("network", "disconnect", NETWORK, self.containers[host])

    def reconnect(self, host):
        docker("network", "connect", "--alias", host, NETWORK, self.containers[host])

    def collected(self):
        return self.run("collector", "cat", LOG).text.splitlines()

    def audit(self):
        """The exit code, the report on the collector's file, and that on the streams."""
        result = self.run("auditor", "audit", "--json")
        assert result.code != cli.EXIT_CODES["error"], result
        files, end = json.JSONDecoder().raw_decode(result.text)
        return result.code, files, json.loads(result.text[end:])
