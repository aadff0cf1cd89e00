"""From result tables and figures to slides and reports."""
