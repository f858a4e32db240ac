@faketime
Feature: Giving `verify --stream` its files and its list of hosts

  Background:
    Given hosts that tag their streams
    And host web1 sends 25 messages
    And host web1 stops
    And the file is written

  Scenario: Rotated and compressed files, in any order or as a directory
    When `mkdir -p logs/web1 && split -n l/3 tagged.log logs/web1/part. && gzip logs/web1/part.aa` succeeds
    And `quicklog verify --stream --json --key fleet.key --until 2025-03-01T12:01:00Z logs logs/web1/part.ab` is run
    Then the verdict is intact
    And 25 entries are verified

  Scenario: Links below a directory are followed, and once only
    When `mkdir logs other && ln -s ../other logs/web1 && ln -s . logs/here && ln -s gone logs/dangling && ln -s ../tagged.log/a logs/odd && ln -s ../logs other/back` succeeds
    And the streams are audited with logs
    Then the verdict is intact
    When `sed -n 's/event 5$/forged/p' tagged.log >other/a.log` succeeds
    And the streams are audited with logs
    Then the verdict is tampered

  Scenario Outline: A file that is <changed> during the audit, which waits a second for a torn line
    When `mkdir logs && <before> && printf '<38>1 2020-01-01T00:00:00Z db2 a - - - torn' >logs/z` succeeds
    And `(until ls -l /proc/$$/fd | grep -q '/z$' || ((++n > 300)); do sleep 0.01; done; <during>) & exec quicklog verify --stream --json --key fleet.key --since 2025-03-01 --until 2025-03-01T12:01:00Z logs` is run
    Then the verdict is intact
    And 25 entries are verified

    Examples:
      | changed    | before                               | during                        |
      | compressed | cp tagged.log logs/a                 | gzip logs/a                   |
      | emptied    | cp tagged.log logs/a && touch logs/b | cat logs/a >logs/b; : >logs/a |
      | added      | cp tagged.log a                      | mv a logs                     |

  Scenario: A file that is given by name, and rotated during the audit, is still the one judged
    When `sed 's/event 5$/forged/' tagged.log >a && printf '<38>1 2020-01-01T00:00:00Z db2 a - - - torn' >z` succeeds
    And `(until ls -l /proc/$$/fd | grep -q '/z$' || ((++n > 300)); do sleep 0.01; done; mv a a.1; : >a) & exec quicklog verify --stream --json --key fleet.key --since 2025-03-01 a z` is run
    Then the verdict is tampered

  @root @nobody
  Scenario: A file that the auditor cannot reach is not passed over
    When `mkdir -p logs/web1 && cp tagged.log logs && touch logs/web1/a && chmod -R a+rX . && chmod 744 logs/web1` succeeds
    And `setpriv --reuid nobody --regid nogroup --clear-groups quicklog verify --stream --key fleet.key logs` is run
    Then it fails with one message, which has "logs/web1/a: Permission denied"

  Scenario Outline: A line that a terminal shows as another is not passed over with <options>
    When `printf '<38>1 2020-01-01T00:00:00Z db2 a - - - b%bforged\n' '\t\xc3\x9b \xe9 ' >old.log` succeeds
    And the streams are audited with <options> old.log
    Then the verdict is intact
    When `printf '<38>1 2020-01-01T00:00:00Z db2 a - - - b%bforged\n' '<control>' >old.log` succeeds
    And the streams are audited with <options> old.log
    Then the only finding is of kind unsealed

    Examples:
      | options            | control   |
      | --since 2025-03-01 | \r        |
      | --host web1        | \e[G      |
      | --since 2025-03-01 | \xc2\x9bG |
      | --host web1        | \xe9\x9bG |

  Scenario: The text report says how far each stream is proven
    When `quicklog verify --stream --key fleet.key tagged.log` is run
    Then it exits with 3
    And its output has "web1/uplink (25 entries, up to 2025-03-01T12:00"
    And its output has "about: web1/uplink"
    And its output has "has proven nothing since 2025-03-01T12:00"

  Scenario: status names a sender's streams, and counts a collector's senders
    When `quicklog status --state web1.state` succeeds
    Then its output has "Stream:       uplink"
    When `id=$(quicklog status --state web1.state | sed -n 's/^Installation: //p') && quicklog key delegate --stream --key fleet.key --host web1 --installation $id --out web1.stream` succeeds
    And `quicklog init --state vault --key-out vault.key && quicklog key enrol --state vault --key web1.stream && touch vault/senders/{.lock,notes.txt}` succeeds
    And `quicklog status --json --state vault` succeeds
    Then its JSON has
      | member   | value |
      | streams  | []    |
      | enrolled | 1     |

  @matrix @only.seal @only.detached
  Scenario: An audit's memory does not grow with the messages
    Then auditing 30000 messages from each of 10 hosts takes at most 1 MB more than 1000

  Scenario: A last line with no end is not passed over
    When `printf '<38>1 2025-03-01T12:00:00Z web1 sshd - - - forged' >>tagged.log` succeeds
    And `quicklog verify --stream --json --key fleet.key --until 2025-03-01T12:01:00Z tagged.log` is run
    Then the verdict is tampered

  Scenario Outline: Nor is text that follows an archive, even an empty one, or only its first bytes
    When `<packer> <tagged.log >full.z && <packer> </dev/null >empty.z` succeeds
    And the streams are audited with full.z empty.z
    Then the verdict is intact
    When `head -c 5 full.z >stub.z && sed -n 's/event 5$/forged/p' tagged.log | tee -a *.z` succeeds
    And the streams are audited with full.z
    Then the verdict is tampered or incomplete
    When the streams are audited with empty.z
    Then the verdict is tampered or incomplete
    When the streams are audited with stub.z
    Then the verdict is tampered or incomplete

    Examples:
      | packer |
      | gzip   |
      | bzip2  |
      | xz     |
      | zstd   |

  Scenario: An archive that is still being written is no sign of tampering
    When `for i in {1..99}; do cat tagged.log; done | gzip | head -c -20 >tagged.log.gz` succeeds
    And the streams are audited with tagged.log.gz
    Then the only finding is of kind limit
    And its output has "tagged.log.gz"

  Scenario: An empty file proves nothing
    When `: >tagged.log; quicklog verify --stream --json --key fleet.key tagged.log` is run
    Then the verdict is incomplete

  Scenario Outline: A list of hosts as people save it
    When `<command> >hosts` succeeds
    And the streams are audited with --expect-hosts hosts
    Then the verdict is intact

    Examples:
      | command                                          |
      | printf '# ours\r\n\r\n  WEB1  # front\r\n'       |
      | printf '"web1",""\n' \| iconv -t UTF-16          |

  Scenario Outline: Mistakes
    When `<command>` is run
    Then it fails with one message, which has "<words>"

    Examples:
      | command                                                                                    | words               |
      | quicklog verify --stream --key fleet.key                                                   | as PATH             |
      | quicklog verify --stream --key fleet.key nothing.log                                       | No such file        |
      | cat tagged.log \| quicklog verify --stream --key fleet.key /dev/stdin                      | save it to a file   |
      | quicklog verify --stream --key fleet.key --evidence web1.state tagged.log                  | streams have none   |
      | quicklog verify --stream --key fleet.key --anchor a tagged.log                             | streams have none   |
      | quicklog verify --stream --key fleet.key --since 'web*=1d' tagged.log                      | give --host         |
      | quicklog verify --stream --key fleet.key --since 2099-01-01 tagged.log                     | an earlier time     |
      | quicklog verify --stream --key fleet.key --since 2025-03-01 --until 2025-03-01 tagged.log  | the same moment     |
      | quicklog verify --stream --key fleet.key --until 2024-03-02 tagged.log                     | at which they end   |
      | mkdir -p $(seq -s/ 17); quicklog verify --stream --key fleet.key 1                         | too deep            |
      | quicklog verify --key fleet.key tagged.log                                                 | give --stream       |
      | quicklog verify --key fleet.key --expect-hosts tagged.log tagged.log                       | give --stream too   |
      | quicklog key new --out k &>o; quicklog verify --stream --key k tagged.log                  | wrong key           |
      | : >h; quicklog verify --stream --key fleet.key --expect-hosts h tagged.log                 | names no host       |
      | echo web1 db2 >h; quicklog verify --stream --key fleet.key --expect-hosts h tagged.log     | line 1: 'db2'       |
      | quicklog key delegate --stream --key fleet.key --host web1 --out k                         | --installation      |
      | quicklog key enrol --state web1.state --key fleet.key                                      | not be on a collector |
