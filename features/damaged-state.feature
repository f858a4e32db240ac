@matrix @daemon @every-writer
Feature: Damaged state
  A daemon never starts over by itself. `quicklog init --replace` moves the damaged state aside,
  where it still proves what it can with the old key.

  Background:
    Given a host
    And a daemon under load

  Scenario Outline: <command>
    When the load ends
    And the writer stops
    And `<command>` succeeds
    Then the daemon refuses to start, and names "--replace"
    When the state is replaced
    And the daemon starts, under load
    Then the logs are intact, with every accepted message once
    And there is a note of kind adopted
    And with the old key, the state that was moved aside is incomplete and proves all earlier lines

    Examples:
      | command                                                        |
      | truncate -s 100 state/ledger.key                               |
      | dd if=/dev/zero of=state/ledger.key bs=8 seek=10 count=1 conv=notrunc |
      | rm state/ledger.key                                            |

  Scenario: Only a log's slot is damaged
    The ledger is sound, so the daemon declares the chain's key lost and goes on with a new chain.

    When the writer is killed
    And the load ends
    And `for slot in state/logs/*; do dd if=/dev/zero of=$slot count=1 conv=notrunc; done` succeeds
    And the auditor verifies
    Then the verdict is tampered or incomplete
    When the writer starts
    Then later messages are verified, and the verdict is incomplete
