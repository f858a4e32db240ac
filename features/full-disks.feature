@matrix @daemon @every-writer
Feature: Full and failing disks
  While a log or the state cannot be written, the daemon says so, stays in command, and retries.
  With flow control the senders wait and nothing is lost. Without it a bounded number of messages
  wait, and the ledger gets the count of those that were dropped.

  auth.log is open when the trouble starts, and kern.log is first needed during it. A full disk is
  a small tmpfs, really filled. I/O errors come from a preloaded library.

  @flow-control
  Scenario Outline: With flow control, the <disk> disk <trouble>
    Given a host whose <disk> disk <trouble> on demand
    And the daemon has sealed some messages to auth.log
    When the trouble starts
    And both logs come under load
    Then the daemon comes to complain of "<complaint>", and still answers
    When the trouble ends
    Then the logs are intact, with every accepted message once
    And no connection was broken

    @mounts
    Examples: Full
      | disk  | trouble | complaint     |
      | log   | fills   | No space left |
      | state | fills   | No space left |

    Examples: Failing
      | disk  | trouble | complaint          |
      | log   | fails   | Input/output error |
      | state | fails   | Input/output error |

  Scenario Outline: Without flow control, the <disk> disk <trouble>
    Given a host whose <disk> disk <trouble> on demand
    And the daemon has no flow control, and a backlog of 200
    And the daemon has sealed some messages to auth.log
    When the trouble starts
    Then the daemon still reads 8000 messages for each log
    When the trouble ends
    Then every message comes to be verified or counted as dropped
    And at least 6000 were dropped for kern.log

    @mounts
    Examples: Full
      | disk  | trouble |
      | log   | fills   |
      | state | fills   |

    Examples: Failing
      | disk  | trouble |
      | log   | fails   |
      | state | fails   |

  Scenario Outline: SIGTERM works while the <disk> disk <trouble>
    Messages that still wait go with the daemon, and are counted as dropped if the state allows.

    Given a host whose <disk> disk <trouble> on demand
    And the daemon has sealed some messages to auth.log
    When the trouble starts
    And both logs come under load
    Then the daemon comes to complain of "<complaint>", and still answers
    When the writer stops
    And the load ends
    Then nothing but drops is found, and no stream has a gap
    When the trouble ends
    And the writer starts
    Then the daemon still reads 100 messages for each log
    When the writer stops
    Then nothing but drops is found, and no stream has a gap

    @mounts
    Examples: Full
      | disk  | trouble | complaint     |
      | log   | fills   | No space left |
      | state | fills   | No space left |

    Examples: Failing
      | disk  | trouble | complaint          |
      | log   | fails   | Input/output error |
      | state | fails   | Input/output error |
