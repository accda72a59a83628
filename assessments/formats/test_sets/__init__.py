"""Files of texts, from their parts to one corpus."""
