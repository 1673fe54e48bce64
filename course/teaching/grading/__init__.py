"""`course grade`: from a folder or zip of submissions to grades and feedback."""
