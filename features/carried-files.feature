Feature: Files that people carry
  Keys, anchors, lists and exports pass through editors, mail, web forms and archivers on their way
  to the auditor. Each then gives the same result as before, or a message that names the cause.

  Background:
    Given a host with this history:
      """
      Given a host
      When 15 lines are logged
      And the log is rotated to auth.log.1
      And 25 lines are logged
      And the writer stops
      And `quicklog export --state state > web1.tar; quicklog export --state state --out web1` succeeds
      And `quicklog verify --key audit.key --evidence web1 --anchor web1.anchor` succeeds
      """

  Scenario Outline: A key works <how>
    When `<command> < audit.key > carried.key` succeeds
    And `quicklog verify --json --key carried.key --evidence web1` is run
    Then the verdict is intact
    And 40 entries are verified

    Examples:
      | how                              | command                                      |
      | on one line                      | xargs                                        |
      | with its line ends dropped       | tr -d '[:cntrl:]'                            |
      | as a JSON string                 | python3 -c 'import json,sys;print(json.dumps(sys.stdin.read()))' |
      | wrapped anew                     | fmt -w 40                                    |
      | quoted in a reply                | sed 's/^/> /'                                |
      | from PowerShell's redirection    | iconv -t UTF-16                              |

  Scenario Outline: Every kind of key works on one line, whatever its host is called: <kind>
    When `quicklog key new --out fleet.key; <make>` succeeds
    And `tr -d '[:cntrl:]' < made.key > line.key; quicklog key show --key made.key > shown; mv line.key made.key; quicklog key show --key made.key | diff shown -` succeeds

    Examples:
      | kind  | make                                                                                   |
      | fleet | cp fleet.key made.key                                                                  |
      | audit | quicklog init --state other --key-out made.key --host host-check.key.chain-installation |
      | host  | quicklog key delegate --key fleet.key --host key.installation1 --out made.key          |

  Scenario: A mistake in a key on one line is named
    When `sed -E 's/^key ./key /' audit.key | xargs > line.key` succeeds
    And `quicklog verify --key line.key --evidence web1` is run
    Then it fails with one message, which has "its 'key' line is mistyped"

  Scenario Outline: An anchor is read after an editor has saved it as <form>
    When `cp web1.anchor before; { printf '<mark>'; sed 's/$/\r/' before | iconv -t <form>; } > web1.anchor` succeeds
    And `quicklog verify --key audit.key --evidence web1 --anchor web1.anchor` succeeds
    Then its output has "compared with the anchor"
    When `cmp before web1.anchor` succeeds

    Examples:
      | form     | mark         |
      | UTF-8    | \xef\xbb\xbf |
      | UTF-16LE | \xff\xfe     |
      | UTF-16BE | \xfe\xff     |

  Scenario Outline: No message advises giving up an anchor: <damage>
    When `cp web1.anchor before; <damage> < before > web1.anchor` succeeds
    And `quicklog verify --key audit.key --evidence web1 --anchor web1.anchor` is run
    Then it fails with one message, which has "<fix>"
    When `! quicklog verify --key audit.key --evidence web1 --anchor web1.anchor 2>&1 | grep -E 'away|not exist|start'` succeeds

    Examples:
      | damage              | fix              |
      | iconv -t UTF-16LE   | save it as UTF-8 |
      | sed '1i From Alice' | restore it       |
      | fold -w 72          | restore it       |

  Scenario Outline: An export verifies after it was <how>
    When `echo Hello > note.txt; <command>` succeeds
    And `quicklog verify --json --key audit.key --evidence carried` is run
    Then the verdict is intact
    And 40 entries are verified
    When `cat carried | quicklog verify --json --key audit.key --evidence -` is run
    Then the verdict is intact
    And 40 entries are verified

    Examples:
      | how                                 | command                                                    |
      | zipped as a folder                  | zip -qr a.zip web1; mv a.zip carried                       |
      | zipped into a pipe                  | zip -qr - web1 \| cat > carried                            |
      | zipped as a tar                     | zip -q a.zip web1.tar note.txt; mv a.zip carried           |
      | zipped in a folder with an accent   | mv web1 Prüfung; python3 -m zipfile -c carried Prüfung     |
      | packed beside another file          | tar -cf carried note.txt web1                              |
      | packed in nested folders            | mkdir -p a/b/c; mv web1 a/b/c; mv note.txt a; tar -czf carried a |
      | packed as a tar beside another file | gzip web1.tar; tar -cf carried web1.tar.gz note.txt        |
      | compressed by lz4                   | lz4 < web1.tar > carried                                   |
      | followed by ssh's last words        | { cat web1.tar; echo Connection to web1 closed.; } > carried |

  Scenario: Logs' names come through a tar byte for byte
    When `for name in 'u\xcc\x88' '\xc3\xbc' '\xfc'; do echo one | quicklog seal --state state log/$(printf $name)$(seq -s '' 60); done` succeeds
    And `quicklog export --state state | quicklog verify --json --key audit.key --evidence -` is run
    Then the verdict is intact
    And 43 entries are verified

  Scenario: A change to a zipped export still shows
    When `sed -i 's/event 0020/event 9999/' web1.tar; zip -q a.zip web1.tar` succeeds
    And `quicklog verify --key audit.key --evidence a.zip` is run
    Then it exits with 1
    And its output has "a.zip/logs/"

  Scenario Outline: An export that cannot be used is an error that names the cause: <how>
    When `<command>` succeeds
    And `quicklog verify --key audit.key --evidence carried --max-size 10M` is run
    Then it fails with one message, which has "<cause>"

    Examples: Through a terminal, as with ssh -t
      | how                     | command                                                                      | cause    |
      | a tar                   | script -qec 'cat web1.tar' /dev/null > carried                               | 'ssh -T' |
      | a compressed tar        | script -qec 'gzip < web1.tar \| cat' /dev/null > carried                     | 'ssh -T' |
      | with a banner           | script -qec 'echo Welcome; cat web1.tar; echo Connection closed' /dev/null > carried | 'ssh -T' |
      | export's own refusal    | ! script -qec 'quicklog export --state state' /dev/null > carried            | 'ssh -T' |

    Examples: Otherwise
      | how                     | command                                                     | cause            |
      | after a greeting        | { echo Welcome; cat web1.tar; } > carried                   | login's greeting |
      | with a second one       | cp -r web1 web2; tar -cf carried web1 web2                  | 2 exports        |
      | cut short, then zipped  | head -c 700 web1.tar > cut.tar; zip -q - cut.tar > carried  | 'cut.tar'        |
      | zipped with a password  | zip -q -P secret a.zip web1.tar; mv a.zip carried           | password         |
      | a zip of unstated size  | head -c 20M /dev/zero \| zip -q \| cat > carried            | more than        |
