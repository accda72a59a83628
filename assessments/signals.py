from django.dispatch import Signal

# Sent with `test_set` once new references, systems or tags are ready to be scored.
translations_added = Signal()
