Feature: Rotated files from before sealing began are adopted
  A log's first chain announces the rotated files that lie beside it, and the ledger then gets the
  digest of each one's text. They are never counted as verified, but a later change to them shows.

  Background:
    Given a host
    And the old rotations auth.log.10.xz, auth.log.3.gz, auth.log.2.gz.gz and auth.log.1

  @matrix @every-writer @signed @encrypted
  Scenario: A host with old rotations passes its first audit
    When 3 lines are logged
    Then an audit finds every line intact
    And the ledger has adopted the old rotations, oldest first
    When the writer restarts
    And 3 lines are logged
    Then an audit finds every line intact
    And the ledger has adopted the old rotations, oldest first

  Scenario: The digests are in the ledger when `quicklog seal` returns
    When `echo one | quicklog seal --state state log/auth.log` succeeds
    Then the ledger has adopted the old rotations, oldest first

  Scenario: Dated files go by their dates
    Given no old rotations
    And the old rotations auth.log-20251231.zst, auth.log-20260102.bz2 and auth.log-20260110
    When 3 lines are logged
    Then an audit finds every line intact
    And the ledger has adopted the old rotations, oldest first

  Scenario Outline: Afterwards, <what> is <verdict>
    When 3 lines are logged
    And the writer stops
    And `cd log; <command>` succeeds
    And the host is audited
    Then the verdict is <verdict>
    And there is a <what is said>

    Examples:
      | what                   | command                                  | verdict    | what is said                    |
      | a further compression  | gzip auth.log.1                          | intact     | note of kind adopted            |
      | the oldest one leaving | rm auth.log.10.xz                        | intact     | note of kind adopted            |
      | a changed line         | sed -i s/5/6/ auth.log.1                 | incomplete | finding of kind unsealed        |
      | a newer one leaving    | rm auth.log.3.gz                         | incomplete | finding of kind adopted-missing |
      | a file that came later | seq 9 > auth.log.4                       | incomplete | finding of kind unsealed        |

  Scenario: Only the log's own rotations are adopted
    When `cd log; seq 5 > auth.log.bak; seq 6 > kern.log.1; touch auth.log.7` succeeds
    And `ln -s ../state/ledger.key log/auth.log.8` succeeds
    And 3 lines are logged
    And the writer stops
    Then the ledger has adopted the old rotations, oldest first

  Scenario: A log whose slot is lost does not adopt again
    When 3 lines are logged
    And the writer stops
    And `rm state/logs/*; seq 9 > log/auth.log.4` succeeds
    And 3 lines are logged
    And the host is audited
    Then the only finding is of kind unsealed
    And every line that was logged is verified
    And the ledger has adopted the old rotations, oldest first

  @matrix @every-writer @only.tags @only.detached
  Scenario: Lines do not wait for the digests, not even at a rotation, but an audit does
    Given the digests take 5 seconds
    When 3 lines are logged
    And the old rotations move up, and the log takes the place of the newest
    And the writer is told to reopen its logs
    And 3 lines are logged, and reach the rotated file
    Then the ledger has no digests yet
    And an audit finds every line intact
    And the ledger has adopted the old rotations, oldest first
    When 3 lines are logged
    Then an audit finds every line intact

  @matrix @every-writer @only.tags @only.detached
  Scenario: The next start finishes what a killed writer left, after a rotation too
    Given the digests take 60 seconds
    When 3 lines are logged
    And the writer is killed
    Then the ledger has no digests yet
    When the old rotations move up, and the log takes the place of the newest
    And the digests take 0 seconds
    And 3 lines are logged
    Then an audit finds every line intact
    And the ledger has adopted the old rotations, oldest first

  Scenario: No kill leads to a digest too many or too few
    Then wherever a first `quicklog seal` is killed, the next one completes the adoption

  Scenario Outline: <what> is left out, and named
    When `<command> > log/auth.log.4.z` succeeds
    And 1 lines are logged
    Then the writer comes to say auth.log.4.z: <cause>
    When the writer stops
    Then the ledger has 4 digests
    When the auditor verifies
    Then the verdict is incomplete
    And 1 entries are verified
    When `rm log/auth.log.4.z` succeeds
    And the auditor verifies
    Then the verdict is intact

    Examples:
      | what             | command                                   | cause                  |
      | A bomb           | head -c 300M /dev/zero \| zstd \| zstd    | it holds too much text |
      | A broken archive | seq 99999 \| gzip \| head -c 9999         | trunc                  |

  Scenario: A chain with numbers to spare is closed, so that an intruder cannot use them
    When `gzip < /dev/null > log/auth.log.4.gz` succeeds
    And 3 lines are logged
    Then the first chain comes to be closed
    And an audit finds every line intact
