Feature: MAC suites
  `mac` chooses what seals a chain's entries. The ledger records the choice and the chain's key
  depends on it, so an audit needs no option, and nobody can change it afterwards.

  Background:
    Given a host

  @matrix @only.seal
  Scenario Outline: Both verifiers know <suite>, and an edit is found
    Given the settings <settings>
    And the setting checkpoint-every is 10
    When 25 lines are logged
    And the writer stops
    Then the ledger's chains have the suite <suite>
    And an audit finds every line intact
    When event 15 is edited
    And the host is audited
    Then the verdict is tampered
    And 24 entries are verified in tags mode, and 15 in aggregate mode

    @only.detached
    Examples: In either mode
      | settings               | suite          |
      | mac=ctmac1             | ctmac1-std-opt |
      | mac=ctmac2 counter=var | ctmac2-var     |
      | mac=shm                | shm            |

    @only.inline @only.tags
    Examples: Inline
      | settings               | suite          |
      | mac=ctmac1 counter=var | ctmac1-var     |
      | mac=ctmac1 counter=std | ctmac1-std     |
      | mac=ctmac2 counter=std | ctmac2-std     |
      | mac=ctmac2             | ctmac2-std-opt |

    @only.tags
    Examples: In either layout
      | settings  | suite |
      | mac=lrwhm | lrwhm |
      | mac=rhm   | rhm   |

  @matrix @every-writer @only.tags @only.detached
  Scenario: Every writer takes the settings, and a log goes on from one suite to the next
    Given the settings mac=rhm
    When 5 lines are logged
    And the writer is killed
    Given the settings mac=ctmac2 counter=var
    When 5 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    Then the ledger's chains have the suites rhm, ctmac2-var
    And an audit finds every line intact

  @only.syslog-ng
  Scenario: A reload that changes the suite starts a new chain
    When 5 lines are logged
    Given the settings mac=lrwhm
    When the daemon reads its new settings
    And 5 lines are logged
    Then the ledger's chains have the suites xmac, lrwhm
    And an audit finds every line intact
    When `quicklog tree --state state` succeeds
    Then its output has "tags, detached, lrwhm  5 entries"

  @matrix @only.seal @only.tags
  Scenario: A line that takes several positions has one tag
    Given the settings mac=lrwhm
    When lines of 5, 917307, 917308, 0 and 5 bytes are logged
    Then an audit finds every line intact

  Scenario: A tag that is checked by inverting it is needed to prove its line
    Given the settings mac=rhm
    When 9 lines are logged
    And the writer stops
    And the stored tag of event 5 is changed
    And the host is audited
    Then the verdict is tampered
    And 8 entries are verified

  Scenario: The suite cannot be changed in the evidence
    Given the settings mac=shm
    When 5 lines are logged
    And the host exports its evidence
    And `sed -i s/suite=shm/suite=xmac/ export-1/ledger/* export-1/chains/*` succeeds
    And the export is audited
    Then the verdict is tampered

  @matrix @every-writer @only.tags @only.detached
  Scenario Outline: What cannot work is refused, with the reason: <settings>
    Given the settings <settings>
    Then the writer refuses them, saying <reason>

    Examples:
      | settings               | reason                     |
      | mac=rhm mode=aggregate | checks a tag by inverting  |
      | mac=hmac               | ctmac2, lrwhm, rhm or shm  |
      | counter=var            | has no choice of counter   |

    @only.seal
    Examples: More
      | settings                 | reason                    |
      | mac=lrwhm mode=aggregate | checks a tag by inverting |
      | mac=ctmac1 counter=std-8 | std-opt, var or std       |
