"""The one place where judgments meet scores: the report, its pages, charts and exports."""
