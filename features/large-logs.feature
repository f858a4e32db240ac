@matrix @only.seal
Feature: Large logs
  The verifier's memory does not grow with the log, also when every line is damaged. scripts/soak
  runs this with 1 GB and with 10 GB, and shows that the time grows in step.

  Scenario: Honest, and then with every line changed
    Given a host
    When 50 MB are sealed, in lines of 256 bytes
    And the auditor verifies, in at most 32 MB
    Then the verdict is intact
    And all those lines are verified
    When every one of them is changed
    And the auditor verifies, in at most 32 MB
    Then the verdict is tampered
    And 0 entries are verified
    And there are at most 20 findings
