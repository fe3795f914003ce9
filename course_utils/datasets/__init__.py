"""Tables: the bundled ones, small made-up ones, and the learner's own files."""
