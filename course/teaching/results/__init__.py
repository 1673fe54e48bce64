"""A results folder: the record, the reports that show it, and the sheet of marks."""
