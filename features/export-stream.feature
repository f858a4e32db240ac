Feature: An export as a tar stream
  `ssh host quicklog export` prints a tar, and `--evidence` takes it. The host may be the
  intruder's by then, so nothing in a tar may reach beyond the directory that it is unpacked in.

  Background:
    Given a host with this history:
      """
      Given a host with the logs auth.log and kern.log
      When 12 lines are logged to kern.log
      And 15 lines are logged
      And the log is rotated to auth.log.1
      And 25 lines are logged
      And the writer is killed
      And `mkdir tmp && quicklog export --state state > web1.tar` succeeds
      """

  @matrix
  Scenario: A stream holds what a directory would, and no secret
    When 3 lines are logged
    And `quicklog export --state state --out - > web1.tar` succeeds
    Then its standard error is empty
    And web1.tar holds no key and no bare aggregate
    When `quicklog export --state state --out dir; mkdir far; tar -C far -xf web1.tar` succeeds
    And `diff -r --exclude snapshot dir far` succeeds
    And the writer stops
    And `rm -r state log; quicklog verify --json --key audit.key --evidence web1.tar` is run
    Then the verdict is intact
    And 55 entries are verified

  Scenario Outline: It verifies from a pipe, and leaves nothing behind: <through>
    When `<through> | TMPDIR=tmp quicklog verify --json --key audit.key --evidence -` is run
    Then the verdict is intact
    And 52 entries are verified
    When `rmdir tmp` succeeds

    Examples:
      | through                                                  |
      | quicklog export --state state                            |
      | gzip < web1.tar                                          |
      | xz -1 < web1.tar                                         |
      | zstd < web1.tar                                          |
      | bzip2 < web1.tar                                         |
      | quicklog export --state state --out d >&2; tar -C d -c . |
      | quicklog export --state state --out d >&2; tar -c d      |

  Scenario: Long names, and names in no encoding, come through
    When `d=log/$(printf '%0200d' 0); mkdir $d; echo one | quicklog seal --state state $d/$'\xff é\n.log'` succeeds
    And `quicklog export --state state | quicklog verify --json --key audit.key --evidence -` is run
    Then the verdict is intact
    And 53 entries are verified

  Scenario: A log that is larger than what the stream holds back
    When `yes $(printf '%0999d' 0) | head -n 36000 | quicklog seal --state state log/big.log` succeeds
    And `quicklog export --state state | quicklog verify --json --key audit.key --evidence -` is run
    Then the verdict is intact
    And 36052 entries are verified
    When `quicklog export --state state | { head -c 512; : > log/big.log; cat; } > cut.tar; exit $PIPESTATUS` is run
    Then it fails with one message, which has "emptied"
    When `quicklog verify --key audit.key --evidence cut.tar` is run
    Then it fails with one message, which has "cut.tar"

  @only.tags @only.detached
  Scenario: A finding names its file within the tar
    When `sed -i 's/event 0020/event 9999/' web1.tar` succeeds
    And `quicklog verify --key audit.key --evidence web1.tar` is run
    Then it exits with 1
    And its output has "web1.tar/logs/"
    And its output has "/log/auth.log:5"

  Scenario: The summary stays out of the stream
    When `quicklog export --json --state state 2>&1 >web1.tar` succeeds
    Then its JSON has
      | member | value |
      | out    | "-"   |
      | files  | 3     |
    When `quicklog export --json --state nowhere` is run
    Then it exits with 2
    And its output is empty

  Scenario: A terminal gets no stream
    When "quicklog export --state state" is run on a terminal
    Then it exits with 2
    And its output has "not for a terminal"

  Scenario: A full disk is an error
    When `quicklog export --state state >/dev/full` is run
    Then it fails with one message, which has "No space"

  Scenario Outline: A hostile tar is refused: <member>
    Given web1.tar also has <member>
    When `TMPDIR=tmp quicklog verify --key audit.key --evidence web1.tar --max-size 10M` is run
    Then it fails with one message, which has "<cause>"
    And nothing exists at escaped
    When `rmdir tmp` succeeds

    Examples:
      | member                                  | cause             |
      | a name that climbs out                  | leads out         |
      | an absolute name                        | leads out         |
      | a symbolic link, and a file behind it   | neither a regular |
      | a hard link to the key                  | neither a regular |
      | a named pipe                            | neither a regular |
      | a second auth.log                       | twice             |
      | a file where a directory is             | twice             |
      | a name of 5,000 bytes                   | cannot write      |
      | 20 MB of zeros, compressed              | more than         |
      | a file that claims a petabyte           | more than         |
      | 3,000 directories on the way to 3 files | more than         |

  Scenario Outline: What is not a whole export is an error, and no verdict: <command>
    When `<command> | quicklog verify --key audit.key --evidence -` is run
    Then it fails with one message, which has "standard input"

    Examples:
      | command                     |
      | true                        |
      | echo Permission denied      |
      | head -c 700 web1.tar        |
      | tar -C state -c .           |
      | gzip -c web1.tar \| head -c 900 |

  Scenario: The empty file that a failed export leaves is named as such
    When `touch failed.tar; quicklog verify --key audit.key --evidence failed.tar` is run
    Then it fails with one message, which has "it is empty"

  Scenario: --out makes no directory that is named like a tar
    When `quicklog export --state state --out web2.tar` is run
    Then it fails with one message, which has "> web2.tar"
    And nothing exists at web2.tar

  Scenario: The unpacked logs go even if the command is killed
    When verify is killed while it unpacks web1.tar into tmp
    Then tmp comes to be empty

  Scenario Outline: The other commands take a tar too: <command>
    When `quicklog <command> --evidence web1.tar` succeeds
    Then its output has "<words>"

    Examples:
      | command             | words      |
      | cat --key audit.key | event 0040 |
      | tree                | kern.log   |
      | status              | web1.tar   |

  Scenario: A link among the logs brings no key into an export
    When `for f in state/* state/logs/*; do test -f $f && ln -s $PWD/$f log/auth.log.2$((++n)); done` succeeds
    And 3 lines are logged
    And `quicklog export --state state > web1.tar` succeeds
    Then web1.tar holds no key and no bare aggregate
    When `quicklog verify --json --key audit.key --evidence web1.tar` is run
    Then the kinds of finding are unsealed
    And a finding of kind unsealed is about auth.log.21
    And 55 entries are verified

  @root
  Scenario: A link is followed only if it is root's, or its file's owner made it
    When `mkdir far; mv log/auth.log.1 far/december; ln -s ../far/december log/auth.log.1` succeeds
    And `echo classified > far/private; ln -s ../far/private log/auth.log.2; chown -h 65534 log/auth.log.2` succeeds
    And `quicklog export --state state > web1.tar; ! grep -a classified web1.tar` succeeds
    And `quicklog verify --json --key audit.key --evidence web1.tar` is run
    Then the findings are
      | kind     | file       |
      | unsealed | auth.log.2 |
    And 52 entries are verified
