"""The steps of an import: the files, the preview and, for a stored result, the plan."""
