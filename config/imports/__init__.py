"""The one way in for a file. Start at `steps.Import`, which the pages and the commands use."""
