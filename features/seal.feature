@only.seal
Feature: quicklog seal
  Appends standard input to a log, and seals each line as it arrives. It suits a one-off command
  and a long-lived pipe alike.

  Background:
    Given a host

  Scenario: By default the log is plain text, and its tags are kept in the state
    When `printf 'one\ntwo\n' | quicklog seal --state state log/auth.log` succeeds
    Then its output is empty
    And its standard error is empty
    And the mode of log/auth.log is 600
    When `cat log/auth.log` succeeds
    Then its output is
      """
      one
      two
      """
    When `quicklog tree --json --state state` succeeds
    Then its JSON has
      | member                  | value      |
      | logs.0.chains.0.mode    | "tags"     |
      | logs.0.chains.0.layout  | "detached" |
      | logs.0.chains.0.entries | 2          |

  @matrix
  Scenario: An unterminated last line is ended
    When "one", a newline and "two" are piped to seal
    Then an audit finds every line intact

  @matrix
  Scenario: Empty input leaves an intact log
    When nothing is piped to seal
    Then the host verifies with 0 entries

  @matrix
  Scenario: A line of more than 16 MiB is broken, and no byte is lost
    When a line of 17 MiB is piped to seal
    Then the host verifies with 2 entries
    And cat prints that line with one break

  Scenario: The mode and the layout may change from one run to the next
    When `echo one | quicklog seal --state state --mode aggregate log/auth.log` succeeds
    And `echo two | quicklog seal --state state --layout inline log/auth.log` succeeds
    And `echo three | quicklog seal --state state --mode aggregate --layout inline log/auth.log` succeeds
    And `echo '#ql four' | quicklog seal --state state log/auth.log` succeeds
    Then the host verifies with 4 entries
    When `quicklog cat --key audit.key --evidence state` succeeds
    Then its output is
      """
      one
      two
      three
      #ql four
      """

  Scenario: A log is its canonical path, however that is spelt
    When `ln -s log link` succeeds
    And `echo one | quicklog seal --state state link/auth.log` succeeds
    And `cd log; echo two | quicklog seal --state ../state ..//log/./auth.log` succeeds
    Then the host verifies with 2 entries
    When `quicklog status --json --state state` succeeds
    Then its JSON has
      | member | value |
      | logs   | 1     |

  @matrix
  Scenario: It beats in the ledger while idle, and leaves the log alone
    Given the setting metronome is 1
    When 3 lines are logged
    Then the ledger gains a beat while auth.log stays as it is
    And an audit finds every line intact

  @matrix
  Scenario: SIGHUP reopens the log
    When 3 lines are logged
    And auth.log is renamed to auth.log.1
    And the writer is told to reopen its logs
    And 4 lines are logged
    Then auth.log.1 holds 3 entries and auth.log holds 4
    And an audit finds every line intact

  Scenario Outline: <signal> seals what has arrived, and closes the chain
    When 3 lines are logged
    And seal gets half a line and then <signal>
    Then an audit finds every line intact
    When `quicklog tree --json --state state` succeeds
    Then its JSON has
      | member                 | value  |
      | logs.0.chains.0.ending | "stop" |

    Examples:
      | signal  |
      | SIGTERM |
      | SIGINT  |

  Scenario Outline: --checkpoint-every <every> gives <count> checkpoints in 25 lines
    The last one comes before the close.

    When `seq 25 | quicklog seal --state state --layout inline --checkpoint-every <every> log/auth.log` succeeds
    And `grep -c '^#ql1 checkpoint ' log/auth.log` succeeds
    Then its output is
      """
      <count>
      """
    And the host verifies with 25 entries

    Examples:
      | every | count |
      | 2     | 13    |
      | 10    | 3     |

  Scenario Outline: An open log is synced, with --fsync-interval <seconds>
    Given the setting fsync-interval is <seconds>
    When 3 lines are logged
    Then the slot comes to say that all of auth.log is synced
    And an audit finds every line intact

    Examples:
      | seconds |
      | 0       |
      | 1       |

  Scenario: Directories are made only on request
    When `echo one | quicklog seal --state state new/dir/app.log` is run
    Then it fails with one message, which has "new/dir"
    And nothing exists at new
    When `echo one | quicklog seal --state state --create-dirs new/dir/app.log` succeeds
    Then the mode of new/dir is 700
    And the host verifies with 1 entries

  Scenario: A second writer on one log is refused
    When 3 lines are logged
    And `echo intruding | quicklog seal --state state log/auth.log` is run
    Then it fails with one message, which has "auth.log"
    When 3 lines are logged
    Then an audit finds every line intact

  Scenario Outline: Nothing is written unsealed: <arguments>
    When `echo one | quicklog seal <arguments> log/auth.log` is run
    Then it fails with one message, which has "<cause>"
    And nothing exists at log/auth.log

    Examples:
      | arguments                              | cause         |
      | --state nowhere                        | quicklog init |
      | --state state --mode fast              | aggregate     |
      | --state state --layout beside          | detached      |
      | --state state --checkpoint-every 0     | 65536         |
      | --state state --checkpoint-every 65537 | 65536         |
      | --state state --metronome soon         | metronome     |
      | --state state --fsync-interval -1      | fsync-interval |
      | --state state log/kern.log             | one log       |

  Scenario: Damaged state is never started over
    When `truncate -s 100 state/ledger.key` succeeds
    And `echo one | quicklog seal --state state log/auth.log` is run
    Then it fails with one message, which has "--replace"
    And nothing exists at log/auth.log
