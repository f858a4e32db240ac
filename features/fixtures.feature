@only.seal
Feature: What an earlier release stored is verified, and resumed, for ever
  tests/fixtures holds hosts that were frozen with each version of the format. If a scenario here
  fails, a change has broken the logs of users: mend the change, and never the fixture.

  Scenario Outline: <fixture> is verified
    Given the fixture <fixture>
    Then its export has <entries> entries, and answers its challenge
    And its state has <entries> entries, and each log is just what it was sent
    And the reference verifier finds the same in a new export
    And a changed byte is tampered in each of its <files> logs' files, tag files and volumes

    Examples:
      | fixture         | entries | files |
      | 1/keyed         | 344     | 85    |
      | 1/keyed-killed  | 48      | 11    |
      | 1/public        | 183     | 42    |
      | 1/public-killed | 32      | 9     |

  Scenario Outline: <fixture> is resumed, after <event>
    Given the fixture <fixture>
    And its machine has <since>
    When each log gets a line, is rotated, and gets another
    Then its state has <entries> entries, and each log is just what it was sent

    Examples:
      | fixture         | event  | since                | entries |
      | 1/keyed         | a stop | been restarted since | 436     |
      | 1/public        | a stop | been restarted since | 211     |
      | 1/troubled      | a stop | been restarted since | 21      |
      | 1/keyed-killed  | a kill | stayed up            | 60      |
      | 1/public-killed | a kill | stayed up            | 40      |

  @faketime
  Scenario Outline: <fixture> is resumed <when>
    Given the fixture <fixture>
    And the date is <date>, for the host and the auditor
    When <log> gets a line
    Then its state has <entries> entries, and each log is just what it was sent
    And the ledger has <volumes> volumes

    Examples:
      | fixture         | when               | date                 | log                             | entries | volumes |
      | 1/keyed-killed  | in the same volume | 2025-01-01T09:00:00Z | aes-gcm-tags-detached.log       | 49      | 1       |
      | 1/public        | in the same volume | 2025-01-02T09:00:00Z | ed25519-aes-gcm-tags-inline.log | 184     | 2       |
      | 1/public-killed | decades later      | 2090-01-01T00:00:00Z | ed25519-tags-detached.log       | 33      | 2       |

  Scenario: A killed writer whose machine was restarted declares its doubt
    Given the fixture 1/keyed-killed
    And its machine has been restarted since
    When xmac-tags-detached.log gets a line
    And the fixture is audited
    Then the verdict is incomplete
    And there is a finding of kind power-loss
    And 49 entries are verified

  Scenario: A pruned ledger, declared losses and the ids of their findings keep their meaning
    Given the fixture 1/troubled
    Then its export has 13 entries, and answers its challenge
    And its state has 13 entries, and each log is just what it was sent
    And without the accepted ids, the findings are dropped, power-loss, power-loss, power-loss

  @faketime
  Scenario Outline: Adopted files, a ledger pruned out of order and a narrowed export: <fixture>
    Given the fixture <fixture>
    Then `head -1 anchor | grep -x 'quicklog-anchor 2'` succeeds
    And the pruned volumes are 2
    And its export has 12 entries, and answers its challenge
    And 9 files are noted as adopted
    When its narrowed export is audited
    Then the verdict is intact
    And 11 entries are verified
    Given the date is 2025-01-21T20:00:00Z, for the host and the auditor
    Then its state has 12 entries, and each log is just what it was sent
    And the reference verifier finds the same in a new export
    When each log gets a line, is rotated, and gets another
    Then its state has 18 entries, and each log is just what it was sent

    Examples:
      | fixture             |
      | 1.1/keyed-extended  |
      | 1.1/public-extended |

  @faketime
  Scenario Outline: The extensions keep their meaning: <what>, in <fixture>
    Given the fixture <fixture>
    And the date is <date>T20:00:00Z, for the host and the auditor
    When `<command>` succeeds
    And the fixture is audited with --anchor anchor
    Then the only finding is of kind <kind>

    Examples:
      | fixture             | what                    | date       | command                     | kind            |
      | 1.1/keyed-extended  | a silent daemon         | 2025-01-23 | true                        | stopped         |
      | 1.1/public-extended | a silent daemon         | 2025-01-23 | true                        | stopped         |
      | 1.1/keyed-extended  | an adopted file leaves  | 2025-01-21 | rm log/daemon.log.3.xz      | adopted-missing |
      | 1.1/public-extended | an adopted file leaves  | 2025-01-21 | rm log/inline.log.1         | adopted-missing |
      | 1.1/keyed-extended  | an adopted file changes | 2025-01-21 | echo > log/inline.log.4.zst | unsealed        |
      | 1.1/public-extended | an idle log grows       | 2025-01-21 | echo more >> log/idle.log   | unsealed        |

  Scenario Outline: Each further kind of key does what it did: <key>
    Given the fixture <fixture>
    When `quicklog verify --json --key <key> --evidence state --log <log>` is run
    Then the verdict is <verdict>
    And <entries> entries are verified
    And <key> <reads> the text of <log>

    Examples: One that cannot read counts chunks
      | fixture  | key              | log                             | verdict    | entries | reads         |
      | 1/keyed  | host.key         | aes-gcm-tags-inline.log         | intact     | 11      | does not give |
      | 1/keyed  | host-reader.key  | aes-gcm-tags-inline.log         | intact     | 7       | gives         |
      | 1/keyed  | chain.key        | aes-gcm-tags-inline.log         | incomplete | 11      | does not give |
      | 1/keyed  | chain-reader.key | aes-gcm-tags-inline.log         | incomplete | 7       | gives         |
      | 1/public | public.key       | ed25519-aes-gcm-tags-inline.log | intact     | 11      | does not give |

  Scenario: An inline log is checked with the key alone
    Given the fixture 1/keyed
    When `quicklog verify --json --key audit.key log/xmac-aggregate-inline.log` is run
    Then the only finding is of kind no-evidence
    And 7 entries are verified

  Scenario: An extract is checked
    Given the fixture 1/public
    When `quicklog extract --key public.key --check extract` succeeds
    Then its output is
      """
      ed25519-tags-inline.log goes on
      galindo-garcia-tags-inline.log goes on
      ed25519-aes-gcm-tags-inline.log goes on
      ed25519 signs line 34 alone
      galindo-garcia signs line 34 alone
      """
    When `sed 's/line 34/line 18/' extract | quicklog extract --key public.key --check -` is run
    Then it exits with 1

  Scenario: A seed starts a host that the fleet's key verifies
    Given the fleet of the fixture 1/fleet
    When `id=$(quicklog init --state db2 --seed db2.seed | grep -oP -m1 -- '--installation \K\w+') && echo new | quicklog seal --state db2 log/a && quicklog cat --key fleet.key --host db2 --installation $id --evidence db2` succeeds
    Then its output starts with "new"

  Scenario: A collector's file is verified
    Given the fleet of the fixture 1/fleet
    When the collector's file is audited up to 2025-01-03T08:02:00Z
    Then the verdict is intact
    And 7 entries are verified
    And the collector holds each text once, unchanged
    When `sed -i 's/ first$/ firsu/' vault/log/remote/tagged.log` succeeds
    And the collector's file is audited up to 2025-01-03T08:02:00Z
    Then the verdict is tampered

  Scenario: A killed sender, a relay and a collector are resumed
    Given the fleet of the fixture 1/fleet
    When the fleet starts
    And the sender logs 3 messages
    And the relay logs 3 messages
    And the fleet delivers everything and stops
    Then the collector comes to call "web1 event 9" pending
    And the collector comes to call "relay1 event 4" intact
    And the collector holds everything, intact

  Scenario: A stream key lets a collector check
    Given the fleet of the fixture 1/fleet
    When the collector has forgotten the sender, and is given its stream key
    And the collector starts
    And the collector is sent its own file
    Then the collector comes to call "first" pending

  Scenario: No way to seal is left without a fixture
    Then some fixture has a log of each scheme, in each mode and layout that it can have

  Scenario: A frozen set is not made anew
    When the fixtures' maker is asked for the set 1
    Then it exits with 1
    And its standard error has "is frozen"
