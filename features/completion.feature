Feature: Bash completion
  It reads `--help`, so it knows every command and option of the program that is installed. These
  scenarios type into an interactive bash, and see what the Tab key would offer.

  Scenario: Every command is offered, with every option that its help lists
    Then completion offers each command that has a man page, and each option in its help

  Scenario Outline: quicklog <typed>
    When `mkdir web1 && touch web1.key` succeeds
    Then completing `quicklog <typed>` offers <offered>

    Examples:
      | typed                    | offered         |
      | ver                      | verify          |
      | --v                      | --version       |
      | key de                   | delegate derive |
      | key derive --ho          | --host          |
      | seal --layout=           | detached inline |
      | seal --mode a            | aggregate       |
      | seal --mode=t            | tags            |
      | seal --mac ct            | ctmac1 ctmac2   |
      | seal --encrypt=a         | aes-gcm         |
      | seal --signature g       | galindo-garcia  |
      | seal --sign-delay web    | nothing         |
      | seal --create-dirs web1. | web1.key        |
      | verify --key web         | web1 web1.key   |
      | init --state web         | web1            |
      | init --owner roo         | root            |
      | init --host web          | nothing         |
      | init web                 | nothing         |
      | verfy --                 | nothing         |
