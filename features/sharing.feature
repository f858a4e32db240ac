@matrix @daemon @every-writer
Feature: Several destinations, processes and users
  One state directory serves every destination of a daemon, and any number of processes. Each log
  has one writer at a time. None of them needs to be root.

  Scenario: Two daemons share a state directory, and neither minds the other's fate
    Given a host with the logs auth.log and kern.log
    And a daemon under load
    And a second daemon on the same state, with mail.log under load
    When 3 times, the second daemon is killed, and the first reloads and restarts
    Then both daemons' logs are intact, with every accepted message once

  Scenario: seal works beside a daemon, but not on the daemon's log
    Given a host
    And a daemon under load
    When `echo one | quicklog seal --state state log/auth.log` is run
    Then it fails with one message, which has "auth.log"
    When `for n in $(seq 10); do echo $n | quicklog seal --state state log/jobs.log || exit; done` succeeds
    And the load ends
    And the auditor verifies
    Then the verdict is intact
    And the load and 10 more entries are verified

  @nobody
  Scenario: The daemon runs as nobody, with 64 KiB of locked memory, and root audits it
    Given a host whose daemon is nobody, and may lock 64 KiB
    And a daemon under load
    When 2 times, the daemon restarts
    And the writer is killed
    And the writer starts
    And the load goes on
    Then the logs are intact, with every accepted message once
    When `find state log ! -user nobody` succeeds
    Then its output is empty
