Feature: Watching running daemons
  A watch raises no alarm while logs grow and rotate under it, and also reads a collector's files.

  @matrix @daemon @faketime
  Scenario: Under load, through logrotate and restarts
    Given a host
    And logrotate has "create, compress, delaycompress"
    And a daemon under load
    When 3 times, an anchored audit of a tar races with logrotate, and the daemon is killed
    And `quicklog watch --key audit.key --pull 'quicklog export --state state' --anchor web1.anchor --count 1` succeeds
    Then its output has ""verdict":"intact""

  @only.syslog-ng @only.tags @only.detached
  Scenario: A collector's files
    Given the collector runs syslog-ng
    And the sender runs syslog-ng and tags in tags mode for the collector
    When the fleet starts
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    And a watch reads the collector's directory, in which a week-old file has no seals
    Then it comes to make a recent look that is incomplete, with 20 entries
    And it has told unsealed
    When a message in the collector's file is changed
    Then it comes to make a full look that is tampered, with 19 entries
    And it comes to make a recent look that is tampered, with 19 entries
    And it has told unsealed, changed
    And the metrics give the stream of web1 the status 1
    When the week-old file gets other text, and keeps its time
    Then it comes to make a recent look that is tampered, with 19 entries
    And it comes to make a recent look that is tampered, with 19 entries
    And it has told unsealed, changed

  @only.syslog-ng @only.tags @only.detached
  Scenario: A collector's files behind a link
    Given the collector runs syslog-ng
    And the sender runs syslog-ng and tags in tags mode for the collector
    When the fleet starts
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    And a watch reads a directory with a new file, and links to the collector's and to itself
    Then it comes to make a recent look that is intact, with 20 entries

  @faketime @matrix @only.seal
  Scenario: A finding in an idle log stays accepted in a recent look, and a further one is told
    Given the host's clock is 2 hours behind
    And a host
    When 3 lines are logged
    And the writer stops
    And the host's clock is right
    And `echo test >> log/auth.log; quicklog verify --key audit.key --evidence state | grep 'id for' > accepted` succeeds
    And a watch pulls from the host, with --accept accepted
    Then its next look is full and intact, with 3 entries
    And its next look is recent and intact, with 3 entries
    When `echo more >> log/auth.log` succeeds
    Then its next look is recent and incomplete, with 3 entries
    And its next look is full and incomplete, with 3 entries
    And it has told unsealed
