Feature: quicklog status and quicklog tree
  Both describe a state directory or an export. They use no key, so they prove nothing.

  Background:
    Given a host with the logs auth.log and kern.log
    When 15 lines are logged
    And the log is rotated to auth.log.1
    And 25 lines are logged
    And 12 lines are logged to kern.log

  @matrix
  Scenario: status sums up, and tells whether a writer runs
    When `quicklog status --json --state state` succeeds
    Then its JSON has
      | member      | value              |
      | host        | "web1.example.org" |
      | live        | true               |
      | running     | true               |
      | logs        | 2                  |
      | chains      | 3                  |
      | open_chains | 2                  |
      | entries     | 52                 |
    When the writer stops
    And `quicklog status --json --state state` succeeds
    Then its JSON has
      | member      | value |
      | running     | false |
      | open_chains | 0     |
      | entries     | 52    |
    And the evidence has the size that status shows

  Scenario: A killed writer is not running
    When the writer is killed
    And `quicklog status --state state` succeeds
    Then its output has "not running"
    And its output has "52 entries"

  Scenario: tree lists each log's chains, oldest first
    When the host exports its evidence
    And `quicklog tree --json --evidence export-1` succeeds
    Then its JSON has
      | member                  | value     |
      | logs.0.chains.0.entries | 15        |
      | logs.0.chains.0.ending  | "rotated" |
      | logs.0.chains.1.entries | 25        |
      | logs.0.chains.1.ending  | "open"    |
      | logs.0.chains.1.closed  | null      |
      | logs.1.chains.0.entries | 12        |
    When `quicklog tree --state state` succeeds
    Then its output has "/log/auth.log  40 entries"
    And its output has "/log/kern.log  12 entries"

  Scenario Outline: <command> needs state
    When `quicklog <command> --state nowhere` is run
    Then it fails with one message, which has "nowhere"
    When `quicklog <command> --json --state nowhere` is run
    Then the verdict is error

    Examples:
      | command            |
      | status             |
      | tree               |
      | prune --before 90d |
