@matrix @only.seal
Feature: An accepted finding excuses nothing else
  An intruder can bring about a finding that looks harmless, and wait until the auditor has accepted
  it. Whatever they do next must have another id.

  @signed
  Scenario Outline: Random damage after the intruder <claim>
    `-D seed=N` and `-D changes=N` give other and longer runs.

    Given a host
    And the setting checkpoint-every is 4
    When 5 lines are logged
    And the writer restarts
    And 12 lines are logged
    And an intruder copies the state and the logs
    And the intruder <claim>
    And the intruder removes the last 2 lines from the file
    And the intruder hands over the export, to be verified with --threads 1
    Then accepting a random change never excuses another, in 6 tries

    Examples:
      | claim                                                   |
      | closes the chain, and claims a power loss               |
      | closes the chain, and claims a copytruncate with a copy |
      | declares the chain's key lost                           |

  @only.detached
  Scenario: Entries go with their tags, under an accepted power loss that had cost none
    Given a host
    And the setting checkpoint-every is 4
    When 10 lines are logged
    And an intruder copies the state and the logs
    And the intruder makes a checkpoint
    And the intruder closes the chain, and claims a power loss
    And the intruder hands over the export, to be verified with --threads 1
    Then accepting the findings makes the logs intact
    When the chain keeps only its first interval, in the log and in the tag file
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete
    And 4 entries are verified
    And the findings count every other line that was logged

  @only.aggregate
  Scenario: Lines that a lost key leaves unproven are removed
    Given a host
    And the setting checkpoint-every is 4
    When 6 lines are logged
    And an intruder copies the state and the logs
    And the intruder declares the chain's key lost
    And the intruder hands over the export
    Then accepting the findings makes the logs intact
    When the intruder removes the last 2 lines from the file
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete

  @only.tags @only.detached
  Scenario: Other records of the ledger are lost, and as many
    Given a host with the logs auth.log and kern.log
    When 5 lines are logged
    And 5 lines are logged to kern.log
    And an intruder copies the state and the logs
    And the intruder records a beat
    And the intruder opens the next volume, and declares a recovery
    And `mv forged/ledger/00000001 whole; sed '$d' whole > forged/ledger/00000001` succeeds
    And the intruder hands over the export, to be verified with --threads 1
    Then accepting the findings makes the logs intact
    When `grep -v kern.log whole > forged/ledger/00000001; rm forged/logs$PWD/log/kern.log` succeeds
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete

  @only.tags
  Scenario: An old file with an accepted finding takes the log's own name
    Given a host
    When 5 lines are sealed today
    And a line is added to the end of auth.log
    And auth.log is renamed to auth.log.2
    And 5 lines are sealed today
    And the auditor verifies
    Then accepting the findings makes the logs intact
    When `cd log; mv auth.log auth.log.1; cp auth.log.2 auth.log` succeeds
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete

  @only.tags @only.detached
  Scenario: A file that belongs to no log gets other text
    Given a host
    When 5 lines are sealed today
    And `echo one > notes.txt` succeeds
    And `quicklog verify --json --key audit.key --evidence state log/auth.log notes.txt` is run
    And the auditor accepts the findings
    And `quicklog verify --key audit.key --evidence state --accept accepted log/auth.log notes.txt` succeeds
    And `echo two > notes.txt` succeeds
    And `quicklog verify --key audit.key --evidence state --accept accepted log/auth.log notes.txt` is run
    Then it exits with 3

  @only.tags @only.detached
  Scenario Outline: Damaged state cannot be accepted, or it would excuse a rollback to it: <damage>
    Given a host
    When 5 lines are sealed today
    And `cp state/ledger.key good.key; <damage>; mkdir old; cp -a state log old` succeeds
    And the auditor verifies
    And the auditor accepts whatever has an id
    And `cp -p good.key state/ledger.key` succeeds
    And 1000 lines are sealed today
    And `quicklog verify --key audit.key --evidence state` succeeds
    And `rm -r state log; mv old/* .` succeeds
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete
    And the only finding is of kind damaged-state
    And no finding has an id

    Examples:
      | damage                           |
      | rm state/ledger.key              |
      | truncate -s 100 state/ledger.key |

  @only.tags @only.detached @faketime
  Scenario: A ledger whose key is lost is a finding in any window
    Given the host's clock is 5 days behind
    And a host
    When 5 lines are sealed 5 days ago
    And `rm state/ledger.key` succeeds
    And the auditor verifies with --since 6d
    Then the kinds of finding are damaged-state
    When the auditor verifies with --since 1d
    Then there is a finding of kind damaged-state
    And no finding has an id

  @only.tags @only.detached @faketime
  Scenario: Drops are accepted up to the last, so the finding tells of those before the window too
    Given the host's clock is 3 days behind
    And a host
    When 1 lines are logged
    And an intruder copies the state and the logs
    And the intruder backdates its records by 3 days
    And the intruder declares dropped messages
    And the intruder backdates its records by 0 days
    And the intruder declares dropped messages
    And the intruder closes the chain
    And the intruder opens the next chain in the same file
    And the intruder hands over the export, to be verified with --since 1d
    Then the only finding is of kind dropped
    And its message mentions 3 more before the window

  @only.tags @only.detached
  Scenario: A chain that this release cannot check could hide anything
    Given a host
    When 5 lines are logged
    And an intruder copies the state and the logs
    And the intruder opens another log with an unknown MAC
    And the intruder hands over the export
    And the auditor accepts whatever has an id
    And the auditor verifies against the accepted findings
    Then the only finding is of kind unsupported

  @only.tags @only.detached
  Scenario: So could evidence that may be any host's
    Given a host
    And `quicklog key new --out fleet.key` succeeds
    And web1 has joined the fleet, sealed three lines and then two, and exported them
    When `quicklog verify --json --key fleet.key --evidence web1` is run
    Then its JSON has
      | member          | value     |
      | findings.0.kind | "unnamed" |
      | findings.0.id   | null      |
