@chromium
Feature: verify --html
  One page for someone who uses no terminal. These scenarios read it in Chromium.

  @matrix @only.seal @only.tags
  Scenario: A finding has its lines in context, and those that did not verify are marked
    Given a host with the logs auth.log and kern.log
    When each log gets 20 lines
    And the writer stops
    And event 7 is edited
    And events 14 to 15 are deleted
    And the auditor opens the report
    Then the page agrees with the JSON report
    And finding 1 shows the events "4 5 6 (7) 8 9 10"
    And finding 2 shows the events "11 12 13 | 16 17 18 19"
    And the first finding says "What to do next" and "Place in time"

  @only.aggregate @only.detached
  Scenario: With no tags a whole interval is unverified, and its middle is left out
    Given a host
    And the setting checkpoint-every is 20
    When 60 lines are logged
    And the writer stops
    And event 30 is edited
    And `mv log/auth.log log/auth.log.1; gzip log/auth.log.1` succeeds
    And the auditor opens the report
    Then finding 1 shows the events "18 19 20 (21) (22) (23) (24) ... (37) (38) (39) (40) 41 42 43"

  Scenario: Text from before sealing, and text in a stray file, are not called verified
    Given a host
    When `echo 'event 0098 of old' > log/auth.log` succeeds
    And 2 lines are logged
    And the log is rotated to auth.log.1
    And the writer stops
    And event 2 is edited
    And `echo 'event 0099 of nobody' > log/auth.log` succeeds
    And the auditor opens the report
    Then the page agrees with the JSON report
    And finding 1 shows the events "(98) 1 (2)"
    And finding 2 shows the events "(99)"

  @faketime @matrix @only.seal @only.tags
  Scenario: The timeline shows when a log was sealed, silent, without a writer, restarted and damaged
    Given a host
    And the host's clock is 20 hours behind
    When 3 lines are logged
    And the host's clock is 15 hours behind
    And 3 lines are logged
    And the writer stops
    And the host's clock is 10 hours behind
    And 3 lines are logged
    And the host's clock is 5 hours behind
    And 3 lines are logged
    And the writer stops
    And the host's clock is right
    And the auditor opens the report
    Then the timeline of auth.log is, in hours ago
      | state     | hours                 |
      | sealed    | 20 15 10 5            |
      | silent    | 20-15 10-5            |
      | stopped   | 15-10 5-0             |
      | restarted | 10                    |
    And the legend calls silent "Nothing was sealed", and stopped "No writer ran"
    And the tree has 2 chains of auth.log, with 6 and 6 entries verified
    When event 5 is edited
    And the auditor opens the report
    Then the timeline of auth.log is, in hours ago
      | state     | hours      |
      | sealed    | 20 10 5    |
      | silent    | 20-15 10-5 |
      | stopped   | 15-10 5-0  |
      | restarted | 10         |
      | tampered  | 20-15      |
    And the tree has 2 chains of auth.log, with 5 and 6 entries verified
    And the mark on the timeline leads to the finding

  @faketime
  Scenario: What the evidence only claims is not drawn
    Given a host
    And the host's clock is 20 hours behind
    When 3 lines are logged
    And the writer stops
    And the host's clock is 10 hours behind
    And 3 lines are logged
    And the writer stops
    And the host's clock is right
    And the host exports its evidence
    And the ledger's last close is made to claim another time
    And the auditor opens the report
    Then the verdict is tampered
    And no timeline shows a silence
    And the tree says "its end is not proven"

  Scenario: The page names the key, the inputs and the command, and holds no secret
    Given a host
    When 3 lines are logged
    And the host exports its evidence
    And the auditor opens the report, made with --since 28d
    Then the verdict is intact
    And the page agrees with the JSON report
    And the page gives the id of the key and a command that makes the same report
    And the mode of report.html is 600

  @only.seal
  Scenario: Log text stays text
    Given a host
    And a log whose name, lines and export challenge are markup and stray bytes
    When the auditor opens the report in a browser that ignores its content policy
    Then the page has only its own elements, and shows that name, those lines and that challenge
    And nothing sticks out of the page at a width of 1200 or 400 pixels

  Scenario: With the key alone, no time is drawn
    Given a host
    When 3 lines are logged
    And `quicklog verify --key audit.key --html report.html log/auth.log` is run
    Then it exits with 3
    And its output starts with "incomplete"
    And report.html says "Incomplete" and "No time is proven"

  @daemon
  Scenario: With 1,000 logs, the damaged one is on the first screen, and all of them print
    Given a host
    And the daemon may have 1024 descriptors
    When 1000 senders each log twice, to a file of their own
    And the writer stops
    And `sed -i 's/line 1/line 7/' log/sender777.log` succeeds
    And the auditor opens the report
    Then the page agrees with the JSON report
    And the finding is on the first screen, and sender777.log leads the timeline
    And the page takes less than 2 kB for each log
    And on paper it has the finding on the first page and every log, in at most 50 pages

  Scenario Outline: Only an earlier report is replaced: --html <file>
    Given a host
    When 3 lines are logged
    And the writer stops
    And the host's files are noted
    And `quicklog verify --key audit.key --evidence state --html <file>` is run
    Then it fails with one message, which has "<cause>"
    And the host's files are as noted

    Examples:
      | file              | cause                 |
      | audit.key         | not an earlier report |
      | log/auth.log      | not an earlier report |
      | log               | not an earlier report |
      | nowhere/page.html | cannot write          |

  Scenario: An audit that fails does not leave the last one's verdict standing
    Given a host
    When 3 lines are sealed today
    And `quicklog verify --key audit.key --evidence state --html report.html` succeeds
    Then report.html says "Intact" and "unchanged"
    When `quicklog verify --key audit.key --evidence gone --html report.html` is run
    Then it exits with 2
    And report.html says "Error" and "nothing is verified"

  Scenario Outline: A link in an export does not get the auditor's own files quoted: <what>
    Given a host
    When 3 lines are logged
    And the host exports its evidence
    And `mkdir mine; cp audit.key mine/auth.log; at=export-1/logs/$PWD/log; <link>` succeeds
    And `quicklog verify --key audit.key --evidence export-1 --html report.html` is run
    Then it exits with 1
    When `grep -q 'lines are not shown' report.html && ! grep quicklog-key report.html` succeeds

    Examples:
      | what        | link                                   |
      | a file      | ln -sf $PWD/mine/auth.log $at/auth.log |
      | a directory | rm -r $at; ln -s $PWD/mine $at         |
