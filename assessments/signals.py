from django.dispatch import Signal

# Sent with `test_set` once its references, systems, tags or glossary have changed, and can be scored.
translations_added = Signal()
# Sent with `translation` and the `numbers` of the segments whose text has changed.
lines_replaced = Signal()
# Sent with a `name`, `test_sets` and their `owner`, as they are revealed. Answered with a project.
release_imported = Signal()
