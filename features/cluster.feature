@docker @cluster
Feature: The cluster in docker/
  web1 (syslog-ng) and db1 (rsyslog) tag their messages and send them through a relay to a collector,
  which seals its file. The auditor pulls that file over ssh, and checks both kinds of seal. Each
  scenario gets a new cluster. scripts/test-cluster builds the images and runs this.

  Background:
    Given the cluster is up
    And web1 and db1 have logged 20 payments each, which have arrived

  Scenario: Honest traffic
    Then the cluster's audit is intact, with every payment
    And the cluster's network has no way out

  Scenario: A relay that edits one message, and drops another
    When an intruder on the relay adds these rules
      """
      rewrite { subst("payment 25 of 10", "payment 25 of 99" condition(host("web1"))); };
      filter { not (host("db1") and message("payment 30 of")) };
      """
    And web1 and db1 log 20 more payments each, of which the last arrives
    Then the cluster's audit says tampered
    And the collector's own seal is intact
    And the streams' findings are
      | host | kind    | entries | line has         |
      | web1 | changed | 1       | payment 25 of 99 |
      | db1  | missing | 1       |                  |

  Scenario: A sender is killed
    When the containers web1 and db1 are killed, and started again
    And web1 and db1 log 20 more payments each, of which the last arrives
    Then the cluster's audit is intact, with every payment
    And each stream has 2 chains

  Scenario: A partition is healed with the daemons' disk queues
    When the network loses the relay
    And web1 and db1 log 3000 more payments each
    Then the last of those wait in each sender's disk queue, and have not arrived
    When the network gets the relay back, and the last payments arrive
    Then the cluster's audit is intact, with every payment

  Scenario: The collector's file is truncated
    Given the cluster's audit is intact, with every payment
    When an intruder on the collector cuts its file before the payments, and starts the daemon again
    Then the cluster's audit says tampered
    And the collector's own seal is tampered

  Scenario: A host is silenced
    Given the cluster's audit is intact, with every payment
    When the container db1 is frozen
    Then the cluster's audit comes to say incomplete
    And the collector's own seal is intact
    And the only finding of the streams is that db1 is silent, since its last beat
