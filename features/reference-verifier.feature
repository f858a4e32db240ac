Feature: The reference verifier
  tests/reference is a second verifier, written in Python from docs/spec/format.md alone. Every audit in
  these features holds it against `quicklog verify`. It also runs by itself.

  Scenario: It exits as quicklog verify does
    Given a host
    When 12 lines are logged
    And the host exports its evidence
    And the reference verifier is run
    Then it exits with 0
    And 12 entries are verified
    When event 5 is edited
    And the host exports its evidence
    And the reference verifier is run
    Then it exits with 1

  @vectors
  Scenario: Its primitives match values from outside this project
    Then the reference gives the XMAC tags and key updates of the test vectors

  @matrix @only.seal @only.detached @faketime
  Scenario: It checks a collector's file, from docs/spec/format-streams.md
    Given hosts that tag their streams
    And host web1 sends 15 messages
    And host db2 sends a message with structured data and one with no program
    And the hosts' clocks move on by 3 days
    And host web1 sends 2 messages that name printer
    And host web1 stops
    And host db2 stops
    And host relay1 tags the whole file again
    And host relay1 stops
    When the streams are audited
    Then the verdict is intact
    And the reference too finds 19 messages intact
    When in message 5, 'event' becomes 'Event'
    Then the reference finds the streams tampered
