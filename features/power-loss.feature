@matrix @encrypted @daemon @signed
Feature: Power loss
  After a power loss each file may be anywhere between its last sync and its last write, so the log
  and the state can each be ahead of the other. The daemon starts by itself and keeps every byte.
  The verdict is incomplete, for a bounded range, and never tampered.

  To simulate it, a preloaded library copies each file whenever the daemon syncs it. The daemon is
  killed, the state gets another boot id, and each part meets one of these fates:

    kept     all that was written reached the disk
    lost     nothing did since its last sync
    torn     it ends somewhere in between; a file that is overwritten in place has a mix of sectors
    zeroed   its length reached the disk, but some of its new data did not

  The state is the slots and the ledger's key.

  Background:
    Given a host
    And the setting checkpoint-every is 100
    And the setting metronome is 1

  @every-writer
  Scenario: In the middle of a chain
    When the power fails under load, after the log has been synced twice
    Then each of these outcomes is survived:
      | log    | tags   | ledger | state |
      | kept   | kept   | kept   | kept  |
      | lost   | lost   | lost   | lost  |
      | lost   | kept   | kept   | kept  |
      | torn   | kept   | kept   | kept  |
      | zeroed | kept   | kept   | kept  |
      | kept   | torn   | kept   | kept  |
      | kept   | kept   | lost   | kept  |
      | kept   | kept   | torn   | kept  |
      | kept   | kept   | kept   | lost  |
      | kept   | kept   | kept   | torn  |
    And so are 5 random outcomes

  Scenario Outline: Just after <event>
    When the power fails under load, just after <event>
    Then each of these outcomes is survived:
      | log  | tags | ledger | state |
      | lost | lost | lost   | lost  |
      | lost | lost | kept   | kept  |
      | kept | kept | lost   | lost  |
      | zeroed | kept | kept | lost  |
    And so are 3 random outcomes

    Examples:
      | event      |
      | a restart  |
      | a rotation |

  Scenario: After a clean stop, nothing is in doubt
    When the power fails after the daemon has stopped, and all that was not synced is lost
    Then the logs are intact, with every accepted message once
    When the daemon starts, under load
    Then the logs are intact, with every accepted message once

  @faketime
  Scenario: The ledger loses the close of a chain that was opened in the volume before
    Given the host's clock is 23 hours ahead of ours
    When 5 lines are logged
    And the writer is killed
    And the host's clock is 25 hours ahead of ours
    And the writer starts
    And the writer stops
    Then the ledger has 2 volumes
    When the power fails, and the last volume keeps only its first record
    And 5 lines are logged
    And the auditor verifies
    Then the verdict is incomplete
