"""The files of a results folder, one module each."""
