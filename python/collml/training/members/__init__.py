"""The learners that recipes combine."""
