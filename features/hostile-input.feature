@matrix @only.seal
Feature: The verifier reads files that an intruder wrote
  Whatever they hold, it reaches a verdict in bounded memory, with a few grouped findings. Each
  input below is much larger than the memory allowed.

  Background:
    Given a host with this history:
      """
      Given a host
      And the setting checkpoint-every is 10
      When 15 lines are logged
      And the log is rotated to auth.log.1
      And 25 lines are logged
      And the host exports its evidence
      And the writer stops
      """
    And the auditor has that export

  Scenario Outline: <file> <treatment>
    When the exported <file> <treatment>
    And the auditor verifies, in at most 64 MB
    Then the verdict is tampered or incomplete
    And there are at most 10 findings

    Examples: Giant lines and bombs, of 192 MB
      | file       | treatment                                  |
      | auth.log   | gets a giant line in its middle            |
      | auth.log.1 | becomes a gzip bomb                        |
      | auth.log.1 | becomes a gzip bomb that starts as it did  |
      | ledger     | gets a giant line in its middle            |
      | snapshot   | gets a giant line in its middle            |

    Examples: Floods
      | file       | treatment                                           |
      | auth.log   | gets a million empty lines in its middle            |
      | auth.log   | gets 50,000 checkpoints with absurd positions       |
      | auth.log   | gets 50,000 tags with absurd positions              |
      | ledger     | gets 50,000 records with absurd positions           |
      | snapshot   | names an absurd volume                              |

    Examples: Not files at all
      | file       | treatment                    |
      | auth.log   | becomes a FIFO               |
      | auth.log   | becomes a link to /dev/zero  |
      | auth.log   | becomes a link to itself     |
      | auth.log   | becomes a directory          |

  @only.detached
  Scenario Outline: A tag file <treatment>
    When the exported tags <treatment>
    And the auditor verifies, in at most 64 MB
    Then the verdict is tampered
    And there are at most 10 findings

    Examples:
      | treatment                                     |
      | gets a giant line in its middle               |
      | gets 50,000 checkpoints with absurd positions |

  @only.tags @only.detached
  Scenario Outline: <file> <treatment>, which must not hang the verifier
    When the exported <file> <treatment>
    And the auditor verifies, in at most 64 MB
    Then the verdict is tampered or error

    Examples:
      | file     | treatment                   |
      | ledger   | becomes a FIFO              |
      | snapshot | becomes a FIFO              |
      | tags     | becomes a FIFO              |
      | ledger   | becomes a link to /dev/zero |
      | snapshot | becomes a link to /dev/zero |
      | tags     | becomes a link to /dev/zero |

  @only.tags @only.detached
  Scenario Outline: A bomb named <name> costs no entry
    When the exported <name> becomes a gzip bomb
    And the auditor verifies, in at most 64 MB
    Then the verdict is <verdict>
    And there is a <group> of kind <kind>
    And 40 entries are verified

    Examples:
      | name            | verdict    | group   | kind        |
      | auth.log.2.gz   | incomplete | finding | unsealed    |
      | auth.log.old.gz | intact     | note    | not-covered |

  Scenario Outline: <which> of 100,000 lines is damaged
    When kern.log is sealed with 100,000 lines, and <which> is then edited
    And the auditor verifies, in at most 64 MB
    Then the verdict is tampered
    And there are at most <findings> findings
    And at least 40 entries are verified

    Examples:
      | which            | findings |
      | each             | 3        |
      | every second one | 200      |

  @only.tags @only.detached
  Scenario: Hundreds of tiny bombs lie beside the log
    When 500 archives of 8 million empty lines each are put beside the exported auth.log
    And the auditor verifies, in at most 64 MB
    Then the verdict is incomplete
    And 40 entries are verified
