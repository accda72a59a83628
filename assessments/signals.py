from django.dispatch import Signal

# Sent with `test_set` once its references, systems or tags have changed, and are ready to be scored.
translations_added = Signal()
# Sent with `translation` and the `numbers` of the segments whose text has changed.
lines_replaced = Signal()
