from .campaigns import Assignment, Campaign, Evaluator, Item, Sample
from .jobs import Job
from .judgments import Import, Judgment, Probe, Showing, Verdict
from .policy import Policy
from .ratelimit import RateCount
from .standings import Standing
from .texts import Line, Segment, TestSet, Translation
from .uploads import Upload, UploadChunk

__all__ = [
    "Assignment",
    "Campaign",
    "Evaluator",
    "Import",
    "Item",
    "Job",
    "Judgment",
    "Line",
    "Policy",
    "Probe",
    "RateCount",
    "Sample",
    "Segment",
    "Showing",
    "Standing",
    "TestSet",
    "Translation",
    "Upload",
    "UploadChunk",
    "Verdict",
]
