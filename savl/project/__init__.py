"""The SQLite project: a journal of what operators did, beside what is derived from it."""
