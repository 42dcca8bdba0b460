"""The one way in for a file. Start at `steps.run_import`, which the page and the commands call."""
