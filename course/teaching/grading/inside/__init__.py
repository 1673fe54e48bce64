"""The only part of `course` that runs inside the sandbox. It judges nothing."""
