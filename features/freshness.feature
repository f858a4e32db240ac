Feature: An old export played again, and a host that fell silent
  An export passes for a day, as defaults.feature shows. `--challenge` and `--max-age` make sure that
  it is new, and `--max-silence` that a writer ran all the time.

  Scenario Outline: An export with <given> is <verdict> under --challenge new
    Given a host
    When 5 lines are sealed today
    And `quicklog export --state state <given> > web1.tar` succeeds
    And `quicklog verify --json --key audit.key --evidence web1.tar --challenge new` is run
    Then the verdict is <verdict>

    Examples:
      | given             | verdict    |
      | --challenge new   | intact     |
      | --challenge newer | incomplete |
      | --out -           | incomplete |

  Scenario: The new challenge cannot be put into an old export
    Given a host
    When 5 lines are logged
    And `quicklog export --state state --out old --challenge old` succeeds
    And 5 lines are logged
    And `quicklog export --state state --out new --challenge new` succeeds
    And `cp -r old a; sed -i s/challenge=old/challenge=new/ a/snapshot` succeeds
    And `quicklog verify --json --key audit.key --evidence a --challenge new` is run
    Then the verdict is tampered
    When `cp -r old b; { head -1 new/snapshot; tail -n +2 old/snapshot; } > b/snapshot` succeeds
    And `quicklog verify --json --key audit.key --evidence b --challenge new` is run
    Then the verdict is tampered

  Scenario Outline: An intruder who says that the state is damaged answers nothing: <option>
    Given a host
    When 5 lines are logged
    And an intruder copies the state and the logs
    And the intruder hands over the export with a snapshot that says "damaged"
    And the auditor verifies with <option>
    And the auditor accepts whatever has an id
    And the auditor verifies against the accepted findings, with <option>
    Then the verdict is incomplete
    And the kinds of finding are <kinds>

    Examples:
      | option          | kinds                    |
      | --challenge new | challenge, damaged-state |
      | --max-age 1h    | damaged-state, stale     |

  Scenario: A live snapshot answers the challenge
    Given a host
    When 5 lines are sealed today
    And the auditor verifies with --challenge new --max-age 1h
    Then the verdict is intact

  @faketime
  Scenario Outline: A snapshot that is <offset> is <verdict> under --max-age <age>
    Given the host's clock is <offset>
    And a host
    When 5 lines are logged
    And the host exports its evidence
    And the auditor verifies with --max-age <age>
    Then the verdict is <verdict>

    Examples:
      | offset                | age | verdict    |
      | 3 hours behind        | 4h  | intact     |
      | 3 hours behind        | 2h  | incomplete |
      | 3 hours ahead of ours | 2h  | incomplete |

  @faketime
  Scenario: A pause is a finding until it is accepted, or has left the window
    Given the host's clock is 30 hours behind
    And a host
    And the host's clock is 3 hours behind
    When `echo one | quicklog seal --state state log/auth.log` succeeds
    And the host's clock is 1 hours behind
    And `echo two | quicklog seal --state state log/auth.log` succeeds
    And the host exports its evidence
    And the auditor verifies with --max-silence 3h
    Then the verdict is intact
    When the auditor verifies with --max-silence 90m
    Then the verdict is incomplete
    And the only finding is of kind silence
    When the auditor accepts the findings
    And the auditor verifies against the accepted findings, with --max-silence 90m
    Then the verdict is intact
    When the host's clock is right
    And `echo three | quicklog seal --state state log/auth.log` succeeds
    And the host exports its evidence
    And the auditor verifies with --max-silence 90m --since 30m
    Then the verdict is intact

  @faketime
  Scenario Outline: An intruder cannot explain a silence away
    Given the host's clock is 9 days behind
    And a host
    And the setting metronome is 0
    When 5 lines are logged
    And an intruder copies the state and the logs
    And the intruder closes the chain
    And the intruder <move>
    And the intruder <then>
    And the intruder <last>
    And `rm forged/logs$PWD/log/auth.log` succeeds
    And the intruder opens a chain in a new file
    And the intruder hands over the export, to be verified with --since 3d
    Then the verdict is intact
    When the auditor verifies with --since 3d --max-silence 1d
    Then the verdict is incomplete
    And the only finding is of kind silence

    Examples:
      | move            | then                  | last                      |
      | records a beat  | goes on               | goes on                   |
      | ends the volume | opens the next volume | prunes the volumes 1 to 1 |

  Scenario Outline: A limit that cannot work is refused: <option>
    Given a host
    When `quicklog verify --key audit.key --evidence state <option>` is run
    Then it fails with one message, which has "--max-"

    Examples:
      | option               |
      | --max-age 10         |
      | --max-age 0s         |
      | --max-silence 1month |
