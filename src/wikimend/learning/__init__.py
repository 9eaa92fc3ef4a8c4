"""Counts and models that know no wiki."""
