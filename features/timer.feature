Feature: The audit that the timer runs
  `quicklog-audit HOST` pulls an export with a new challenge, and verifies it against the anchor
  of the audits before. Here a stand-in for ssh runs its command on this machine. The real ssh is
  used in tests/install/timer and by the cluster.

  Background:
    Given a host
    And the writer starts
    And 5 lines are logged
    And the auditor's machine is set up to audit web1

  Scenario: An honest host is intact each time, and its logs are kept
    When the unit for web1 runs
    Then it exits with 0
    When 2 lines are logged
    And the unit for web1 runs
    Then it exits with 0
    And its output has "7 entries"
    And `quicklog verify --key audit.key --evidence memory/web1.tar` succeeds

  Scenario: An edit fails the unit, and does not replace the last good export
    When the unit for web1 runs
    And the writer stops
    And event 3 is edited
    And the unit for web1 runs
    Then it exits with 1
    And `quicklog verify --key audit.key --evidence memory/web1.tar` succeeds
    When `quicklog verify --key audit.key --evidence memory/web1.failed.tar` is run
    Then it exits with 1

  Scenario: A host that plays its last export again is caught
    When the unit for web1 runs
    And `echo "EXPORT='cat $PWD/memory/web1.tar #'" >>settings/web1.conf` succeeds
    And the unit for web1 runs
    Then the unit fails with a verdict
    And its output has "challenge"

  Scenario: A host that is rolled back, state and all, is caught
    When the writer stops
    And `mkdir old && cp -a state log old` succeeds
    And the writer starts
    And 2 lines are logged
    And the writer stops
    And the unit for web1 runs
    And `rm -r state log && mv old/* .` succeeds
    And the unit for web1 runs
    Then the unit fails with a verdict
    And its output has "anchor"

  Scenario Outline: Trouble is an error, and never a verdict: <trouble>
    When `<command>` succeeds
    And the unit for web1 runs
    Then it exits with 2
    And its standard error has "<message>"
    And nothing exists at memory/web1.tar
    And nothing exists at memory/web1.new.tar

    Examples:
      | trouble          | command                                | message             |
      | the export fails | echo EXPORT=false >>settings/web1.conf | got no export       |
      | it is empty      | echo EXPORT=true >>settings/web1.conf  | web1.new.tar        |
      | no key           | rm settings/web1.key                   | put the key         |
      | bad settings     | echo 'KEY=(' >>settings/web1.conf      | cannot read         |
      | no directory     | rmdir memory                           | cannot write to the |

  Scenario: A host's name cannot be an option of ssh
    When the unit for -oProxyCommand=id runs
    Then it fails with one message, which has "needs the name of a host"
