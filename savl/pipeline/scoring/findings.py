"""What a model makes of a clip."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter
from typing import Self

import numpy as np

from savl.arrays import Doubles, Floats
from savl.learning.thresholds import Calibration
from savl.pipeline.analysis.survey import Survey
from savl.pipeline.scoring.ranges import Track
from savl.project.entries import Entry


@dataclass(frozen=True)
class Findings:
    survey: Survey
    entries: list[Entry]
    """In the order of their starts."""
    seconds: Doubles
    starts: Doubles
    ends: Doubles
    """For each sample, its time and the span that it stands for."""
    confidences: Mapping[str, Doubles]
    """For each category that has a model, one value for each sample."""

    @classmethod
    def of(cls, survey: Survey, scores: Floats, calibrations: Mapping[str, Calibration]) -> Self:
        """From scores with a row for each sample, and a column for each calibration."""
        track, entries, confidences = Track(survey), list[Entry](), {}
        for (id_, calibration), smoothed in zip(
            calibrations.items(), track.smooth(scores).T, strict=True
        ):
            entries += track.entries(id_, smoothed, calibration)
            confidences[id_] = calibration.confidence(smoothed)
        entries.sort(key=lambda entry: entry.start.numerator / entry.start.denominator)
        return cls(survey, entries, track.seconds, track.starts, track.ends, confidences)

    @property
    def until(self) -> Fraction:
        return self.survey.sampled[-1].times[-1] if self.survey.sampled else Fraction(0)

    def at(self, time: Fraction) -> dict[str, float]:
        """The confidences at a time. Beyond a live source's newest sample they are that one's."""
        edge = self.survey.edge
        moment = float(time if edge is None else min(time, edge))
        sample = np.searchsorted(self.starts, moment, "right") - 1
        if sample < 0 or moment >= self.ends[sample]:
            return {}
        return {id_: float(values[sample]) for id_, values in self.confidences.items()}

    def spliced(self, cut: Fraction, later: Findings, survey: Survey) -> Findings:
        """These up to a cut, and others from it on. No score or entry reaches across a cut."""
        kept, skipped = (
            bisect_left(each.entries, cut, key=attrgetter("start")) for each in (self, later)
        )
        past, first = (np.searchsorted(each.seconds, float(cut)) for each in (self, later))

        def joined(before: Doubles, after: Doubles) -> Doubles:
            return np.concatenate([before[:past], after[first:]])

        return Findings(
            survey,
            self.entries[:kept] + later.entries[skipped:],
            joined(self.seconds, later.seconds),
            joined(self.starts, later.starts),
            joined(self.ends, later.ends),
            {id_: joined(each, later.confidences[id_]) for id_, each in self.confidences.items()},
        )
