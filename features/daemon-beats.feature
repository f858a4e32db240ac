Feature: A daemon says in the ledger that it is one
  An audit expects a daemon that has sealed to be running. `quicklog seal`, and a daemon with no
  metronome, set up no such expectation.

  @matrix @every-writer @daemon @only.tags @only.detached @signed
  Scenario Outline: A daemon beats before it first seals, with a metronome of <seconds>
    Given a host
    And the setting metronome is <seconds>
    When 1 lines are logged
    And the writer stops
    Then a daemon's beat comes before the first chain
    And the daemon's last beat has a metronome of <seconds>
    And an audit finds every line intact

    Examples:
      | seconds |
      | 60      |
      | 0       |

  @matrix @every-writer @daemon @only.tags @only.detached @faketime
  Scenario: A daemon that stopped long ago is a finding, until it starts again
    Given the host's clock is 20 days behind
    And a host
    When 1 lines are logged
    And the writer stops
    And the host's clock is right
    And the host is audited
    Then the only finding is of kind stopped
    When the writer starts
    Then the daemon comes to beat today
    And an audit finds every line intact

  @only.syslog-ng
  Scenario: A reload that turns the metronome off takes the expectation back
    Given a host
    When 1 lines are logged
    And the daemon reloads with a metronome of 0
    Then the daemon's last beat has a metronome of 0

  @only.seal @faketime
  Scenario: `quicklog seal` is no daemon
    Given the host's clock is 20 days behind
    And a host
    When 1 lines are logged
    And the host's clock is 479 hours behind
    And 1 lines are logged
    And the writer is killed
    And the host's clock is right
    Then the ledger has beats, and none is a daemon's
    And an audit finds every line intact
