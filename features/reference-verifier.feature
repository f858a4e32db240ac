Feature: The reference verifier
  tests/reference is a second verifier, written in Python from docs/format.md alone. Every audit in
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
