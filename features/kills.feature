@matrix @encrypted @every-writer @signed
Feature: A killed writer loses nothing
  After `kill -9` the logs are intact, both before the restart and after it. What the writer had
  sealed but not yet written is kept in the state, and the next start writes it.

  No key is used twice. The restart closes the old chain at the very position where the kill left
  it, and changes no byte that was already in a log or a tag file.

  A step, below, is the moment before, halfway through or after a system call that writes or syncs
  a file. `seal` is killed at every step. A daemon starts more slowly, so only scripts/soak does
  that to it.

  Background:
    Given a host

  @daemon @rsyslog-schemes
  Scenario: At random, in a flood
    When 6 times, the daemon is killed in a flood, and is intact before its restart and after
    Then the logs are intact, with every accepted message once

  Scenario Outline: At each step of writing
    Given the setting checkpoint-every is 5
    Then a kill at one step in <stride> of starting, logging, rotating and stopping does no harm
    And it was killed at least <kills> times

    @only.seal
    Examples: seal
      | stride | kills |
      | 1      | 15    |

    @daemon
    Examples: A daemon
      | stride | kills |
      | 13     | 3     |

  Scenario Outline: At each step of recovery
    Given the setting checkpoint-every is 5
    Then a kill at one step in <stride> of recovering from a torn write does no harm
    And it was killed at least <kills> times

    @only.seal
    Examples: seal
      | stride | kills |
      | 1      | 15    |

    @daemon
    Examples: A daemon
      | stride | kills |
      | 7      | 2     |

  @only.seal @signed-encrypted
  Scenario: Several killed writers start again together, on a slow disk
    Given the logs a.log, b.log, c.log and d.log, whose syncs take 15 ms
    When each log gets 3 lines
    And the writer is killed
    And each log gets 3 lines
    Then an audit finds every line intact
