"""Whose file is this? What a download's paths and a class list say."""
