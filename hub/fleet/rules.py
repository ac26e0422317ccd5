"""The margins by which a model is judged. They are fixed before any model is seen."""

MARGIN = 0.05
"""By which a rate may fall short of the present model's. Its 95% interval may reach twice that."""
LEAST_PEOPLE = 35
"""With a suspicious site, and without. Fewer could not clear the margin even with no error."""
LEAST_MERIT = 0.1
"""Sensitivity plus specificity less one, at the low end of its interval. Chance gives 0."""
MOST_REFERRED = 0.1
"""Of people with no lesion."""
SENSITIVITY = 0.95
"""By person: what a recalibrated review threshold aims for."""
