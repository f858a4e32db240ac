Feature: The auditor's guide
  Each command in docs/guide/auditing.md is run as it is printed, and must print what the page shows.

  Scenario: From receiving a key to signing off
    Given a host with the logs auth.log and kern.log
    When 30 lines are logged
    And 20 lines are logged to kern.log
    Then the guide holds for "1. Receive the key"
    And the guide holds for "2. Fetch the evidence"
    And the guide holds for "3. Verify it"
    When the writer stops
    And a line is added to the end of kern.log
    And each log gets 5 lines
    Then the guide holds for "4. Explain what is incomplete"
    When event 17 is edited
    Then the guide holds for "5. Act on tampering"
    And the guide holds for "6. Sign off"
    And no command of the guide is left
