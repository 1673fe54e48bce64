"""`course gradescope`: an autograder zip, and what runs inside it."""
