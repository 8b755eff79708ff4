"""A project: its file, its log, and the API that the pages and the command line share."""
