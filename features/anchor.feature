Feature: Memory between audits
  A copy of the state directory holds the keys to every later entry. A host that is put back to such
  a copy, or an intruder who has one, can make a history that is flawless by itself. Only the auditor
  can know that it is not the one that they saw before.

    events 1-15    are sealed, and the state is copied to `early`
    events 16-23   follow, with a checkpoint after 20, and the state is copied to `late`
    events 24-27   follow, which only a head proves
                   the auditor verifies export-1, and keeps web1.anchor

  Background:
    Given a host with this history:
      """
      Given a host with the logs auth.log and kern.log
      And the setting checkpoint-every is 10
      And the setting metronome is 0
      And no signature ends an interval early
      When 3 lines are logged to kern.log
      And 15 lines are logged
      And the host is copied to early
      And 8 lines are logged
      And the host is copied to late
      And 4 lines are logged
      And the host exports its evidence
      And `quicklog verify --key audit.key --evidence export-1 --anchor web1.anchor` succeeds
      And the writer is killed
      """

  @matrix @only.seal
  Scenario: An honest host goes on, restarts and rotates
    When the anchored audit is run
    Then the verdict is intact
    When 2 lines are logged
    And the anchored audit is run
    Then the verdict is intact
    When 12 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    And the anchored audit is run
    Then the verdict is intact
    And the anchor remembers 49 entries, as the format says

  Scenario Outline: Other ways to seal are remembered alike: <init> <seal>
    When `quicklog init --state s --key-out k <init>; mkdir l` succeeds
    And `seq 25 | quicklog seal --state s --checkpoint-every 10 <seal> l/a; cp -a s s0; cp l/a a0` succeeds
    And `quicklog verify --key k --evidence s --anchor a.anchor` succeeds
    And `seq 25 | quicklog seal --state s <seal> l/a` succeeds
    And `quicklog export --state s --since 1d --challenge c | quicklog verify --key k --evidence - --since 1d --challenge c --anchor a.anchor` succeeds
    And `cat a0 > l/a; seq 30 | quicklog seal --state s0 <seal> l/a` succeeds
    And `quicklog verify --json --key k --evidence s0 --anchor a.anchor` is run
    Then the only finding is of kind forked

    Examples:
      | init     | seal            |
      | --public | --mode tags     |
      | --json   | --mac shm       |

  Scenario Outline: A host is rolled back, and then <what>
    When the host is put back to late
    And `<command>` succeeds
    And the auditor verifies
    Then the verdict is intact
    When the anchored audit is run
    Then the verdict is tampered
    And there is a finding of kind rollback
    And the anchor is unchanged

    Examples:
      | what         | command                                            |
      | stands still | true                                               |
      | runs on      | seq 50 \| quicklog seal --state state log/auth.log |

  Scenario Outline: Whole chains are rolled back, and the ledger shows it
    When 5 lines are sealed today
    And the host is copied to stopped
    And 5 lines are sealed today
    And the anchored audit is run
    And the host is put back to stopped
    And `<command>` succeeds
    And the anchored audit is run with --log kern.log
    Then the verdict is tampered
    And the only finding is of kind <kind>
    And its JSON has
      | member             | value |
      | findings.0.entries | 5     |

    Examples:
      | command                                                                   | kind     |
      | true                                                                      | rollback |
      | for i in 1 2; do seq 5 \| quicklog seal --state state log/auth.log; done | forked   |

  @matrix @only.seal @signed
  Scenario Outline: An intruder with older keys seals what only a head proved again, <how>
    When the intruder has the copy late
    And the intruder seals events 24 to 27 again, <how>
    And the intruder seals 5 new lines
    And the intruder hands over the export
    Then the verdict is intact
    When the anchored audit is run
    Then the verdict is <verdict>

    Examples:
      | how                  | verdict  |
      | as they were         | intact   |
      | with event 26 edited | tampered |

  Scenario: Nor can it give those lines another time
    When the intruder has the copy late
    And the intruder seals events 24 to 27 again, as they were
    And the intruder claims that began is 1000
    And the intruder hands over the export
    And the anchored audit is run
    Then the only finding is of kind forked

  @only.tags @only.detached @signed
  Scenario Outline: One interval of a closed chain is forged, under the true ledger and close
    When 5 lines are sealed today
    And the anchored audit is run
    And the intruder has the copy early
    And the intruder seals events 16 to 20 again, <how>
    And the intruder puts that interval into a true export, with its checkpoint <seconds> seconds later
    And the export is audited
    Then the verdict is intact
    When the anchored audit is run
    Then the verdict is <verdict>

    Examples:
      | how                  | seconds | verdict  |
      | as they were         | 0       | intact   |
      | with event 17 edited | 0       | tampered |
      | as they were         | 9       | tampered |

  Scenario Outline: No declared loss excuses a rollback: <move>
    When the intruder has the copy late
    And the intruder <move>
    And the intruder hands over the export
    And the auditor accepts the findings
    And the auditor verifies against the accepted findings
    Then the verdict is intact
    When the anchored audit is run with the accepted findings
    Then the only finding is of kind <kind>

    Examples:
      | move                              | kind        |
      | declares a power loss in the head | rollback    |
      | declares the chain's key lost     | unconfirmed |

  Scenario: An audit of one log forgets nothing about the others
    When the anchored audit is run with --log kern.log
    Then the verdict is intact
    When the host is put back to late
    And the anchored audit is run
    Then the only finding is of kind rollback

  Scenario: An audit that finds damage keeps what it knew, and learns the rest
    When `cp log/auth.log good; sed -i 's/event 0007/event 9999/' log/auth.log` succeeds
    And `seq 4 | quicklog seal --state state log/kern.log` succeeds
    And the anchored audit is run
    Then the only finding is of kind changed
    And the anchor remembers 34 entries, as the format says
    When `cat good > log/auth.log` succeeds
    And the anchored audit is run
    Then the verdict is intact

  @faketime
  Scenario: Expiry and pruning are no rollback, but what was pruned cannot come back
    When the host's clock is 9 days ahead of ours
    And `for l in auth kern; do mv log/$l.log log/$l.log.1; echo x | quicklog seal --state state log/$l.log; done` succeeds
    And the anchored audit is run
    And `cp state/ledger/00000001 volume; rm log/*.1; quicklog prune --state state --before 3d` succeeds
    And `quicklog verify --json --key audit.key --evidence state --anchor web1.anchor --since 3d` is run
    Then the verdict is intact
    And the anchor remembers 2 entries, as the format says
    When `cp volume state/ledger/00000001` succeeds
    And `quicklog verify --json --key audit.key --evidence state --anchor web1.anchor --since 3d` is run
    Then the only finding is of kind rollback

  Scenario: A replaced installation needs an anchor of its own
    When `quicklog init --replace --state state --key-out new.key --host web1.example.org` succeeds
    And `cp web1.anchor before; quicklog verify --key new.key --evidence state --anchor web1.anchor` is run
    Then it fails with one message, which has "start a new one"
    When `cmp before web1.anchor` succeeds

  Scenario Outline: An anchor that cannot be used is an error, and stays as it is: <damage>
    When `<damage>; cp web1.anchor before` succeeds
    And `quicklog verify --key audit.key --evidence export-1 --anchor web1.anchor` is run
    Then it fails with one message, which has "<cause>"
    When `cmp before web1.anchor && test ! -e web1.anchor.draft` succeeds

    Examples:
      | damage                                    | cause         |
      | sed -i '$d' web1.anchor                   | damaged       |
      | sed -i s/entries=27/entries=2/ web1.anchor | damaged       |
      | sed -i 1s/2/3/ web1.anchor                | version       |
      | : > web1.anchor                           | not an anchor |
      | cp audit.key web1.anchor                  | not an anchor |

  Scenario: An anchor that has been through Windows and an editor still remembers
    When `cp web1.anchor before; { sed 's/$/ \r/' before; printf '\r\n '; } > web1.anchor` succeeds
    And `quicklog verify --key audit.key --evidence export-1 --anchor web1.anchor` succeeds
    And `cmp before web1.anchor` succeeds

  Scenario: A write that fails leaves the old anchor whole
    When 5 lines are sealed today
    And `cp web1.anchor before; ulimit -f 0; quicklog verify --key audit.key --evidence state --anchor web1.anchor` is run
    Then it fails with one message, which has "cannot write the anchor"
    When `cmp before web1.anchor` succeeds

  Scenario: Two audits cannot have one anchor at once
    When `flock web1.anchor.draft quicklog verify --key audit.key --evidence export-1 --anchor web1.anchor` is run
    Then it fails with one message, which has "another audit"

  Scenario: The key alone gives an anchor nothing to remember
    When `quicklog verify --key audit.key --anchor web1.anchor log/auth.log` is run
    Then it fails with one message, which has "--evidence"
