Feature: Logs that anyone can verify
  `quicklog init --public` writes a key that verifies the host's logs and cannot forge them. The
  writer signs where it would make a MAC, with one-time Ed25519 keys or with Galindo-Garcia's
  identity-based ones.

  The features tagged @signed run for signed logs too. This one has what is particular to them.

  Background:
    Given a public host

  Scenario: The key can be published
    Then its output has "Publish the key"
    And the mode of audit.key is 644
    When `quicklog key show --key audit.key --json` succeeds
    Then its JSON has
      | member | value              |
      | kind   | "public"           |
      | host   | "web1.example.org" |
    When 3 lines are logged
    And `quicklog verify --key audit.key --evidence state --host web1.example.org` succeeds
    Then its standard error has "an intruder on this host could have replaced"

  @matrix @every-writer @only.tags @only.detached
  Scenario Outline: Each writer signs, with <scheme>
    Given the setting signature is <scheme>
    And the setting sign-delay is 2
    And the setting checkpoint-every is 3
    When 10 lines are logged
    And the log is rotated to auth.log.1
    And 60 lines are logged
    Then every chain is proven by <scheme>
    When the writer is killed
    And 4 lines are logged
    And the writer stops
    Then an audit finds every line intact

    Examples:
      | scheme         |
      | ed25519        |
      | galindo-garcia |

  Scenario Outline: From a copy of the state, the Python model predicts each signed byte of <scheme>
    Given the setting signature is <scheme>
    And the setting checkpoint-every is 2
    When 5 lines are logged
    And a copy of the state is kept
    And 70 lines are logged
    And a line of 2000000 bytes is logged
    And the writer restarts
    And 3 lines are logged
    And the writer stops
    Then the model, from that copy, writes the same ledger and tag files
    And the logs are intact and complete

    Examples:
      | scheme         |
      | ed25519        |
      | galindo-garcia |

  @matrix @only.seal @only.tags
  Scenario Outline: Neither the public key nor today's state forges an earlier entry of <scheme>
    The forger gets the tags and the commitment right, so only the signature stands in its way.

    Given the setting signature is <scheme>
    And the setting checkpoint-every is 5
    When 10 lines are logged
    And a copy of the state is kept
    And 20 lines are logged
    And an intruder copies the state and the logs
    Then event 11 cannot be forged with any key that comes from the public key
    And event 11 cannot be forged with any key that comes from today's state
    And event 30 cannot be forged with any key that comes from today's state
    But event 11 can be forged with the copy of the state that was kept

    Examples:
      | scheme         |
      | ed25519        |
      | galindo-garcia |

  Scenario Outline: Only the key of that time proves a head at an earlier position of <scheme>
    Given the setting signature is <scheme>
    When 10 lines are logged
    And a copy of the state is kept
    And 5 lines are logged
    And an intruder copies the state and the logs
    And the intruder takes back the last 5 lines
    And the intruder claims the serial of the cut
    And the intruder hands over the export
    Then the verdict is tampered
    When the intruder uses the chain's key from the copy that was kept
    And the intruder hands over the export
    Then the verdict is intact

    Examples:
      | scheme         |
      | ed25519        |
      | galindo-garcia |

  @matrix @only.seal @only.tags
  Scenario Outline: Anyone can compute a tag, so one that is not signed proves nothing
    Given the setting checkpoint-every is 10
    And no signature ends an interval early
    When 30 lines are logged
    And the writer stops
    And the host exports its evidence
    And event 15 is changed in the export, with its tag, and <checkpoint>
    And the export is audited
    Then the verdict is tampered
    And 20 entries are verified
    And cat prints only what was logged

    Examples:
      | checkpoint                |
      | its checkpoint is kept    |
      | its checkpoint is garbled |

  @root
  Scenario Outline: A used key of <scheme> is gone from the state and from memory
    Given the setting signature is <scheme>
    And the setting checkpoint-every is 2
    And the setting metronome is 0
    When a copy of the state is kept
    And 70 lines are logged
    And 1 lines are logged
    Then the state and the writer hold the current signing keys, and no used one

    Examples:
      | scheme         |
      | ed25519        |
      | galindo-garcia |

  Scenario: Galindo-Garcia needs no list of keys, only a master key for each stock of 32
    Given the setting signature is galindo-garcia
    And the setting sign-delay is 0
    When 70 lines are logged
    And the writer stops
    Then the chain's opening has one key, and only the checkpoints 1, 16, 32, 33, 48, 64, 65 announce one each
    And those are 4 keys in all

  Scenario: One signature covers what arrived meanwhile, up to the cap on the count
    Given the setting checkpoint-every is 100
    And no signature ends an interval early
    When 250 lines are logged
    Then the signatures cover 100, 100 entries, and 50 are not yet signed

  Scenario: With no delay, each entry has its own signature
    Given the setting sign-delay is 0
    When 3 lines are logged
    Then the signatures cover 1, 1, 1 entries, and 0 are not yet signed

  Scenario: Entries that nothing follows are signed when the delay is over
    Given the setting sign-delay is 1500
    When the writer starts
    And 2 lines are logged
    And 3 lines are logged
    Then every entry comes to be signed

  Scenario: A kill before the signature loses nothing, and the next start signs
    Until then the head covers those entries, against all but whoever has the state's key.

    Given no signature ends an interval early
    When 5 lines are logged
    And the writer is killed
    Then 5 entries are not yet signed
    And an audit finds every line intact
    When the writer starts
    Then no entry stays unsigned
    And an audit finds every line intact
    When event 3 is edited
    And the host is audited
    Then the verdict is tampered

  @only.detached
  Scenario Outline: <count> lost checkpoints of <scheme> cost little else
    Given the setting signature is <scheme>
    And the setting sign-delay is 0
    When 200 lines are logged
    And the writer stops
    And the host exports its evidence
    And the exported tag file loses <count> checkpoints, from number <first>
    And the export is audited
    Then the verdict is tampered
    And <verified> entries are verified

    Examples: After checkpoints 41 to 52, the first key that an earlier one announced is 64
      | scheme         | first | count | verified |
      | ed25519        | 41    | 1     | 199      |
      | ed25519        | 41    | 12    | 177      |

    Examples: Checkpoints 33, 48 and 64 announce the master key for 65 to 96
      | scheme         | first | count | verified |
      | galindo-garcia | 33    | 31    | 169      |
      | galindo-garcia | 34    | 31    | 169      |
      | galindo-garcia | 33    | 32    | 32       |

  @faketime
  Scenario: A volume's opening is lost, and the later volumes are still proven
    Given the host's clock is 3 days behind
    When `quicklog init --public --replace --state state --key-out new.key && mv new.key audit.key` succeeds
    And the host's clock is right
    And 5 lines are logged
    And the writer stops
    Then the ledger has 2 volumes
    When the host exports its evidence
    And `truncate -s 0 export-1/ledger/00000001` succeeds
    And the export is audited
    Then the verdict is tampered
    And 5 entries are verified

  Scenario: A file cannot be checked without the evidence
    When 3 lines are logged
    And `quicklog verify --json --key audit.key log/auth.log` is run
    Then the verdict is incomplete
    And there is a finding of kind no-evidence

  Scenario: A chain cannot be downgraded to an HMAC
    When 5 lines are logged
    And an intruder copies the state and the logs
    And the intruder closes the chain
    And the intruder opens the next chain with an HMAC
    And the intruder seals 2 new lines
    And the intruder hands over the export
    Then the verdict is incomplete
    And there is a finding of kind unsupported
    And 5 entries are verified

  @only.detached
  Scenario: An installation with an HMAC does not pass under a public key
    The forger takes the public key's bytes for a seed, which would work if they were a secret.

    When a forger seals 5 lines under a secret that is the public key
    And the export is audited
    Then the verdict is tampered
    And 0 entries are verified

  Scenario Outline: What cannot work is refused, with the reason: <command>
    When `<command>` is run
    Then it fails with one message, which has "<reason>"
    And nothing exists at new

    Examples:
      | command                                                   | reason                          |
      | quicklog seal --state state --mac shm new                 | secret that would check a MAC   |
      | quicklog seal --state state --encrypt aes-gcm new         | init --public --reading-key-out |
      | quicklog seal --state state --signature hmac new          | use ed25519 or galindo-garcia   |
      | quicklog seal --state state --sign-delay 60001 new        | from 0 to 60000                 |
      | quicklog init --public --seed audit.key --state new       | fleet's key could forge         |
      | quicklog init --state new --key-out k --reading-key-out r | or add --public                 |
      | quicklog key delegate --key audit.key --out new           | nothing to delegate             |
      | quicklog verify --key audit.key --stream audit.key        | says nothing of streams         |
      | quicklog init --state s --key-out k > said; quicklog seal --state s --signature ed25519 new | init --public |
      | quicklog init --state s --key-out k > said; quicklog seal --state s --sign-delay 5 new | remove sign-delay |

  @only.syslog-ng
  Scenario: The daemon does not start with what cannot work
    Given the destination quicklog("/var/log/a" mac(shm))
    When syslog-ng tries to start
    Then syslog-ng has failed, saying this installation is public

  Scenario: An accepted power loss does not cover a head that nobody signed
    When `quicklog init --public --state s --key-out k && echo before | quicklog seal --state s a.log && cp s/ledger/00000001 short` succeeds
    And `quicklog seal --state s b.log </dev/null && rm -f b.log && cat short >s/ledger/00000001` succeeds
    And `echo after | quicklog seal --state s a.log && quicklog export --state s --out e` succeeds
    And `quicklog verify --json --key k --evidence e` is run
    And the auditor accepts the findings
    And `quicklog verify --json --key k --evidence e --accept accepted` is run
    Then the verdict is intact
    When `rm e/ledger/00000002 && echo before >e/logs$PWD/a.log && sed -i -E '1!d; s/volume=2 record=[0-9]+/volume=1 record=999/; s/doubt=0/doubt=1/' e/snapshot` succeeds
    And `quicklog verify --json --key k --evidence e --accept accepted` is run
    Then the verdict is incomplete
    And the only finding is of kind no-evidence
