"""The last stage: tables, pictures and pages."""
