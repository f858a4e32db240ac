"""The harness that the steps are built on."""
