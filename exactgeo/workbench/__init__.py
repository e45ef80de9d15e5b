"""A construction as users hold it: to run, to step through, to export and to certify."""
