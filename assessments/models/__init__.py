from .campaigns import Assignment, Campaign, Evaluator, Item, Sample, Standing
from .glossaries import StoredGlossary
from .jobs import Job
from .judgments import Import, Judgment, Probe, Rating, Showing, Verdict
from .site import Policy, RateCount
from .texts import Line, Segment, TestSet, Translation
from .uploads import Upload, UploadChunk
