@only.seal @faketime
Feature: Expiry excuses absence, never change
  `--since` lets old files be gone. Old text that is still there is checked like any other, and
  `quicklog prune` keeps its evidence. A log with nothing in the window is left out only while its
  file is as its last writer left it.

    cron.log     events 1-10    40 days ago, and not sealed since
    auth.log.1   events 1-10    35 days ago
    auth.log     events 11-20   30 days ago, then events 21-25 25 days ago, and 26-30 today

  Background:
    Given a host with this history:
      """
      Given the host's clock is 40 days behind
      And a host
      When 10 lines are sealed to cron.log
      And 10 lines are sealed 35 days ago
      And auth.log is renamed to auth.log.1
      And 10 lines are sealed 30 days ago
      And 5 lines are sealed 25 days ago
      And 5 lines are sealed today
      """

  Scenario Outline: A log that is no longer sealed, and <fate>, is left out by name
    When `<command>` succeeds
    And the auditor verifies with --since 21d
    Then the verdict is intact
    And the audited logs are auth.log
    And a note of kind expired is about the log cron.log

    Examples:
      | fate        | command         |
      | stays as is | true            |
      | is deleted  | rm log/cron.log |

  Scenario Outline: A log is switched back to a plain file, which <fate>
    When `cd log; <command>` succeeds
    And the host prunes its evidence before 21d
    And the host is audited with --since 21d
    Then the verdict is <verdict>
    And the audited logs are auth.log, cron.log
    And the findings are
      | kind   | file     |
      | <kind> | cron.log |

    Examples:
      | fate                       | command                                       | verdict    | kind     |
      | grows                      | echo plain >> cron.log                        | incomplete | unsealed |
      | is rotated                 | mv cron.log cron.log.1; echo plain > cron.log | incomplete | unsealed |
      | is replaced                | echo plain > cron.log                         | incomplete | unsealed |
      | changes and keeps its size | sed -i 's/event 0005/event 9999/' cron.log    | tampered   | changed  |

  Scenario: Root prunes that log's last close by hand, and the anchor still knows the log
    When `quicklog verify --key audit.key --evidence state --since 21d --anchor web1.anchor` succeeds
    And `sed -i '2,$d' state/ledger/00000001` succeeds
    And the anchored audit is run with --since 21d
    Then the verdict is intact
    When `echo plain >> log/cron.log` succeeds
    And the anchored audit is run with --since 21d
    Then the verdict is incomplete
    And the findings are
      | kind     | file     |
      | unsealed | cron.log |

  @matrix
  Scenario: A line in the live file's expired part is replaced by one with today's date
    When `sed -i "s/event 0015/$(date +%F)/" log/auth.log` succeeds
    And the host is audited with --since 21d
    Then the verdict is tampered
    And the findings are
      | kind    | file     |
      | changed | auth.log |

  Scenario Outline: Expired text is changed, also after pruning: <command>
    When the host prunes its evidence before 21d
    And the auditor verifies with --since 21d
    Then the verdict is intact
    And 30 entries are verified
    When `cd log; <command>` succeeds
    And the host is audited with --since 21d
    Then the verdict is <verdict>
    And the findings are
      | kind   | file   |
      | <kind> | <file> |

    Examples:
      | command                                                | verdict    | kind     | file          |
      | sed -i 's/event 0023/event 9999/' auth.log             | tampered   | changed  | auth.log      |
      | sed -i '/event 0015/i forged' auth.log                 | tampered   | inserted | auth.log      |
      | sed -i '/event 0015/d' auth.log                        | tampered   | missing  | auth.log      |
      | sed -i 's/event 0005/event 9999/' auth.log.1           | tampered   | changed  | auth.log.1    |
      | sed -i 's/event 0005/event 9999/' auth.log.1; gzip *.1 | tampered   | changed  | auth.log.1.gz |
      | echo forged >> auth.log.1                              | incomplete | unsealed | auth.log.1    |
      | echo forged > auth.log.1                               | incomplete | unsealed | auth.log.1    |

  Scenario: A narrowed export holds the tags of all text in it
    When `quicklog export --state state --since 21d --out narrow` succeeds
    And `quicklog verify --key audit.key --evidence narrow --since 21d` succeeds
    And `sed -i 's/event 0015/event 9999/' narrow/logs/$PWD/log/auth.log` succeeds
    And `quicklog verify --json --key audit.key --evidence narrow --since 21d` is run
    Then the findings are
      | kind    | file     |
      | changed | auth.log |

  Scenario: Text whose evidence is pruned by hand is unsealed, and accepting it excuses no change
    When `sed -i '2,$d' state/ledger/0000000[123]` succeeds
    And the host is audited with --since 21d
    Then the verdict is incomplete
    And the findings are
      | kind     | file       |
      | unsealed | auth.log.1 |
      | unsealed | auth.log   |
    When the auditor accepts the findings
    And the auditor verifies against the accepted findings, with --since 21d
    Then the verdict is intact
    And 10 entries are verified
    When `sed -i 's/event 0015/event 9999/' export-1/logs/$PWD/log/auth.log` succeeds
    And the auditor verifies against the accepted findings, with --since 21d
    Then the findings are
      | kind     | file     |
      | unsealed | auth.log |
