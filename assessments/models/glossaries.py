"""A test set's glossary."""

from django.db import models
from django.utils import timezone

from assessments.formats.glossaries.terms import Glossary, Term
from assessments.formats.languages import Languages, may_be

from .texts import TestSet


class StoredGlossary(models.Model):
    test_set = models.OneToOneField(TestSet, models.CASCADE, related_name="+")
    file_name = models.CharField(max_length=200)
    source_language = models.CharField(max_length=35, help_text="Empty if its file did not say.")
    target_language = models.CharField(max_length=35, help_text="Empty if its file did not say.")
    size = models.PositiveIntegerField(help_text="The number of source terms.")
    digest = models.CharField(max_length=64)
    terms = models.JSONField(help_text="Each a source term, its allowed translations and its forbidden ones.")
    created = models.DateTimeField(default=timezone.now)

    @property
    def in_use(self) -> bool:
        """Not while the test set is set to other languages."""
        own = self.test_set
        return may_be(self.source_language, own.source_language) and may_be(
            self.target_language, own.target_language
        )

    def load(self) -> Glossary:
        terms = [Term(source, tuple(allowed), tuple(forbidden)) for source, allowed, forbidden in self.terms]
        return Glossary(terms, Languages(self.source_language, self.target_language))
