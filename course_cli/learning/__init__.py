"""`course start` and `course check`: a learner's own copy of the course."""
