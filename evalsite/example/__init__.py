"""A small study to look around in.

The Spanish sentences and their translations were written for it, and imitate three kinds of system.
The tags are model-labelled by spaCy's en_core_web_sm 3.8.0. The judgments are simulated.
"""
