"""The config file: its keys, defaults and limits."""
