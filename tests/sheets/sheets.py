"""Giving tables to a project, and reading its log."""

import csv
from pathlib import Path


def given(logger, text, name="tags.csv"):
    """How many rows of a table were new."""
    Path(name).write_text(text, encoding="utf-8")
    return logger.scan("a.mp4", tags=name).new_tags


def exported(logger, without=()):
    logger.export("log.csv")
    with Path("log.csv").open(encoding="utf-8-sig", newline="") as file:
        return [{k: v for k, v in row.items() if k not in without} for row in csv.DictReader(file)]


def applied(logger, rows):
    with Path("log.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return logger.scan("a.mp4", tags="log.csv").new_tags


def log(logger):
    return [(entry.category, entry.start, entry.end) for entry in logger.entries()]


def notes(logger):
    return [(entry.category, entry.note) for entry in logger.entries()]
