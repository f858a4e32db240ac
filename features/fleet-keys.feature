Feature: Keys for a fleet
  One fleet key verifies every host that started from one of its seeds. The auditor says which host
  and installation they expect, and can hand on a key for one host or one chain.

  Background:
    Given a host
    And `quicklog key new --out fleet.key` succeeds
    And web1 has joined the fleet, sealed three lines and then two, and exported them
    And web2 has joined the fleet, sealed three lines and then two, and exported them

  Scenario: One key verifies every host
    Then the mode of fleet.key is 600
    When `quicklog verify --key fleet.key --evidence web1 $(cat web1.names)` succeeds
    Then its output starts with "intact: 5 entries"
    When `quicklog verify --key fleet.key --evidence web2 $(cat web2.names)` succeeds
    Then its output starts with "intact: 5 entries"
    When `sed -i s/two/TWO/ web2/logs/$PWD/web2.log` succeeds
    And `quicklog verify --key fleet.key --evidence web2 $(cat web2.names)` is run
    Then it exits with 1

  Scenario Outline: Evidence that the auditor has not named is incomplete: <options>
    When `quicklog verify --json --key fleet.key --evidence web1 <options>` is run
    Then it exits with 3
    And its JSON has
      | member          | value     |
      | entries         | 5         |
      | findings.0.kind | "unnamed" |

    Examples:
      | options     |
      | --threads 1 |
      | --host WEB1 |

  Scenario Outline: <evidence> is one clear error
    Given `quicklog key new --out other.key` succeeds
    And `quicklog key derive --key fleet.key --host web1 --out again.seed` succeeds
    And `quicklog init --state again --seed again.seed` succeeds
    When `quicklog verify <options>` is run
    Then it fails with one message, which has "wrong key"

    Examples:
      | evidence                      | options                                           |
      | Another host's evidence       | --key fleet.key --evidence web2 $(cat web1.names) |
      | Another host's, by name alone | --key fleet.key --evidence web2 --host web1       |
      | Another installation's        | --key fleet.key --evidence again $(cat web1.names) |
      | Another fleet's               | --key other.key --evidence web1 $(cat web1.names) |

  Scenario: init erases the seed, under all its names, and keeps none of it
    Given `quicklog key derive --key fleet.key --host web3 --out web3.seed` succeeds
    And `cp web3.seed copy.seed && ln web3.seed link.seed` succeeds
    When `quicklog init --state web3.state --seed web3.seed` succeeds
    Then nothing exists at web3.seed
    And `test -s link.seed && test -z "$(tr -d '\0' < link.seed)"` succeeds
    And the secrets of copy.seed and fleet.key are nowhere in web3.state

  Scenario: A seed can come through a pipe, retyped
    Given `quicklog key derive --key fleet.key --host web3 --out web3.seed` succeeds
    When `tr a-z A-Z < web3.seed | sed 's/$/\r/' | quicklog init --state s --seed /dev/stdin` succeeds
    Then its output has "--host web3 --installation "

  Scenario Outline: A mistake loses nothing: <command>
    Given `quicklog key derive --key fleet.key --host web3 --out web3.seed` succeeds
    And `sha256sum fleet.key web3.seed > sums` succeeds
    When `quicklog <command>` is run
    Then it fails with one message, which has "<cause>"
    And `sha256sum -c sums` succeeds
    And nothing exists at new

    Examples:
      | command                                                     | cause             |
      | init --state new --seed fleet.key                           | not a seed        |
      | init --state web1.state --seed web3.seed                    | already exists    |
      | init --state new --seed web3.seed --host web4               | leave out         |
      | verify --key web3.seed --evidence web1                      | only for          |
      | verify --key fleet.key --evidence web1 --host a --installation 12 | 32 hex digits |
      | key new --out fleet.key                                     | never overwritten |
      | key new --host web1 --out new                               | takes no --host   |
      | key derive --key web3.seed --host web4 --out new            | fleet key         |
      | key derive --key fleet.key --host a/b --out new             | host name         |
      | key delegate --key fleet.key --out new                      | --host            |
      | key rotate                                                  | new, derive       |

  Scenario: A host's key verifies that host and no other
    When `quicklog key delegate --key fleet.key $(cat web1.names) --out web1.key` succeeds
    And `quicklog verify --key web1.key --evidence web1` succeeds
    And `quicklog verify --key web1.key --evidence web2` is run
    Then it fails with one message, which has "wrong key"
    When `quicklog key delegate --key web1.key --host web2 --out web2.key` is run
    Then it fails with one message, which has "wrong key"
    And web1.key holds the host seed that the format derives from fleet.key

  Scenario Outline: A chain's key verifies that chain and no other: <chain>
    When chain <chain> of web1 is delegated as chain.key
    And `quicklog cat --key chain.key --evidence web1 | paste -sd ' '` succeeds
    Then its output is
      """
      <text>
      """
    When `sed -i s/<other>/XXX/ web1/logs/$PWD/web1.log` succeeds
    And `quicklog verify --json --key chain.key --evidence web1` is run
    Then it exits with 3
    And its JSON has
      | member          | value       |
      | findings.0.kind | "delegated" |
      | findings.0.id   | null        |
    When `sed -i s/<own>/XXX/ web1/logs/$PWD/web1.log` succeeds
    And `quicklog verify --key chain.key --evidence web1` is run
    Then it exits with 1
    When `rm web1/logs/$PWD/web1.log` succeeds
    And `quicklog verify --key chain.key --evidence web1 --since 28d` is run
    Then it exits with 1

    Examples:
      | chain | text          | own | other |
      | 1     | one two three | two | six   |
      | 2     | four six      | six | two   |

  Scenario: key show says what a key covers, and not its secret
    When `quicklog key delegate --key fleet.key --host web1 --out web1.key` succeeds
    And `quicklog key show --json --key web1.key | tee shown` succeeds
    Then its JSON has
      | member       | value  |
      | kind         | "host" |
      | host         | "web1" |
      | installation | null   |
    And `! grep "$(awk '$1 == "key" { print $2 }' web1.key)" shown` succeeds
